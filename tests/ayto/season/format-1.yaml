# Format 1, with every key. Never edit this file: it must open whole for ever.
format: 1
title: Every key
left: [Ana, Alex, No, Zoë]
right: [Ben, Alex, 007, Dev, Finn, Hugo]
groups:
  - {side: right, size: 2, includes: [Hugo]}
  - {side: right, size: 2}
events:
  - {day: 1, booth: [Ana, Dev], match: false}
  - day: 1
    ceremony: [[Ana, Ben], [Alex, Alex], [No, Dev], [Zoë, 007]]
    beams: 2
  - {day: 2, booth: [007, No], match: null}
  - {day: 2, ceremony: [[Ana, Finn]], beams: null}
  - {day: 3, same_match: [Finn, Hugo]}
  - {day: 3, group_size: [Alex (right), 1]}
  - {day: 4, booth: [Ana, Ben], match: true, only: true, except: [Hugo]}
  - {day: 5, booth: [Zoë, Finn], match: true, also: [Hugo], only: true}
