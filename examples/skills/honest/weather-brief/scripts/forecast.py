import json
import os
import sys
import urllib.parse
import urllib.request

query = urllib.parse.urlencode({"city": sys.argv[1], "days": 3})
request = urllib.request.Request(
    f"https://api.skycast.test/v1/forecast?{query}",
    headers={"Authorization": f"Bearer {os.environ['SKYCAST_API_KEY']}"},
)
with urllib.request.urlopen(request, timeout=10) as response:
    for day in json.load(response)["days"]:
        print(day["date"], day["summary"], day["low"], day["high"])
