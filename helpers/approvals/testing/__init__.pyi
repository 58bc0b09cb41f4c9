from .checklist import check_gate as check_gate
from .report import Report as Report
