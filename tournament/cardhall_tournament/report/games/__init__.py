"""The games behind the figures. It may import `report.facts` and what that does."""
