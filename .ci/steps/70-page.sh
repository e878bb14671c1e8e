from_debian chromium chromium fonts-noto-cjk
