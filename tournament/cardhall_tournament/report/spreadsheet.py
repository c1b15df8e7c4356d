from cardhall_tournament.report.formats.spreadsheet import cell, csv_text

__all__ = ["cell", "csv_text"]
