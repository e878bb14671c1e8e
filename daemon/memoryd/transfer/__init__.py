"""Export and import: memoryd's own file format, Markdown for reading, and the files of other memory tools."""
