// Preloaded into a scan, to leave its peak resident size, all threads together, in the working directory.
process.on('exit', () => require('node:fs').writeFileSync('peak-bytes', String(process.resourceUsage().maxRSS * 1024)));
