"""Documents that several test modules start from."""

WHEN = "2025-03-04T09:15:00Z"

ENGLISH = """\
# Lighthouse

A guide to the coast.

## Project Information

- **Type**: travel book

## User Preferences [protected]

<!-- Kept by memoryd. -->

- 2025-01-06 08:30: [style] Keep sentences short
- 2025-01-07 14:05: [constraint] No footnotes

## Key Choices [protected]

- 2025-01-06 09:00: [topic] Start in the north

## Workflow Status

| Step | Status | Time |
|------|------|------|
| Outline | ✅ Completed | 2025-01-06 09:00 |
| Draft | 🔄 In progress | 2025-01-07 10:00 |

## Generation Parameters

### 2025-01-07 10:00 Generation

- **model**: small
- **temperature**: 0.7
"""

CHINESE = """\
# 灯塔

## 用户偏好 [protected]

- 2025-01-06 08:30: [style] 句子要短

## 工作流状态

| 步骤 | 状态 | 时间 |
|------|------|------|
| 大纲 | 🔄 进行中 | 2025-01-06 09:00 |
"""


def entries(document):
    return [entry for section in document.sections for entry in section.entries]
