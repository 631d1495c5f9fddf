people: [A, B, C, D, E]
groups: [{size: 2}]
events: [
  {booth: [C, A], match: yes, also: [B]},  # Twice.
  {group_size: [A, 2]}
]
