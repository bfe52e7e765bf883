"""How every page writes a date. Django's `date` filter and `date_format` take these names."""

DATE_FORMAT = "j M Y"  # 3 Jan 2027
DATETIME_FORMAT = f"{DATE_FORMAT}, H:i T"  # what a template prints unless it names another
SHORT_DATETIME_FORMAT = "j M, H:i"  # in a narrow column
DEADLINE_FORMAT = f"D {DATETIME_FORMAT}"
RECEIPT_FORMAT = f"{DATE_FORMAT}, H:i:s T"  # where a second can decide whether something was late
