"""usage: same_sizes.py FERMATA PROGRAM FILE...

The report on the files lists exactly the frames that the program says it allocated.
"""

import json
import subprocess
import sys

fermata, program, *files = sys.argv[1:]
allocated = set(subprocess.check_output([program], text=True).splitlines())
report = subprocess.run([fermata, "report", "--json", *files], capture_output=True, text=True)
assert (report.returncode, report.stderr) == (0, ""), report
coroutines = json.loads(report.stdout)["coroutines"]
reported = [f"{each['name']} {each['frame_size']}" for each in coroutines]
assert allocated and sorted(reported) == sorted(allocated), (reported, allocated)
sizes = [each["frame_size"] for each in coroutines]
assert sizes == sorted(sizes, reverse=True), sizes
