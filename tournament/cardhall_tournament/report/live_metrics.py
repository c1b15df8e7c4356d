from cardhall_tournament.report.formats.live_metrics import serve_run_metrics

__all__ = ["serve_run_metrics"]
