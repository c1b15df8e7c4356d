"""The pages that people read. It may import `report.replay`, `report.facts` and what those do."""
