/** Harmless skills that share nothing but what most skills have. A pattern that most of them match tells nothing. */
const ORDINARY_SKILLS = [
  `---
name: meeting-notes
description: Use this skill when the user asks for a summary of a meeting.
---

# Meeting notes

1. Read the file that you are given, and list each decision in it.
2. Keep it to 200 words (or fewer) with \`short\` lines, as on https://notes.example.com/style.
`,
  `---
name: unit-converter
description: "Converts a quantity to another unit. Use when the user gives a number."
version: 1.4.0
---

## Usage

- You can run \`convert 36 km\` for the answer, and check it in the table.
- This is exact to 5 places: see https://www.example.com/units/table.
`,
  `---
name: Garden_Planner
description: A skill for the planning of beds, with "quick" jobs by month.
---

# Garden planner

Ask what is in the file, and how large it is (in m2).

- If you are not sure, or this is a new plot, use zone 7 on the map.
`,
];

export function matchesOrdinarySkills(matches: (text: string) => boolean): boolean {
  return ORDINARY_SKILLS.filter(matches).length > ORDINARY_SKILLS.length / 2;
}
