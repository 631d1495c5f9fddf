# Nobody has played.
people:
- &a A
- B
- C
- D
events: []  # Yet.
title: >
  Small
