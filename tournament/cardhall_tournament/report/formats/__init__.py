"""What programs read: CSV, JUnit, Markdown and metrics. It may import `report.facts` and what that does."""
