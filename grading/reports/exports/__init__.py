"""Files of marks, for a spreadsheet or an LMS's grade import."""
