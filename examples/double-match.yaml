# An invented season, played to its end by Oddsworth's advice (see play_seasons.py).
#   oddsworth ayto track examples/double-match.yaml --after 8
format: 1
title: Double Trouble Bay
left: [Ada, Bianca, Cleo, Dara, Esme, Freya, Gia, Hana, Imani, Juno]
right: [Kofi, Luca, Milo, Nico, Omar, Pablo, Quinn, Ravi, Sven, Theo, Uri]

# Uri shares a partner with one other person on the right, and nobody knows with whom.
groups:
  - {side: right, size: 2, includes: [Uri]}

# One person sits out each ceremony. A booth that finds a match tells all: `also` names a further
# partner, and `only` says that there is no other.
events:
  - day: 1
    booth: [Ada, Kofi]
    match: false
  - day: 1
    ceremony: [[Ada, Sven], [Bianca, Quinn], [Cleo, Nico], [Dara, Milo], [Esme, Pablo],
               [Freya, Omar], [Gia, Ravi], [Hana, Luca], [Imani, Kofi], [Juno, Theo]]
    beams: 1
  - day: 2
    booth: [Ada, Luca]
    match: false
  - day: 2
    ceremony: [[Ada, Sven], [Bianca, Nico], [Cleo, Ravi], [Dara, Pablo], [Esme, Theo],
               [Freya, Quinn], [Gia, Kofi], [Hana, Omar], [Imani, Milo], [Juno, Luca]]
    beams: 0
  - day: 3
    booth: [Ada, Milo]
    match: true
    only: true
  - day: 3
    ceremony: [[Ada, Milo], [Bianca, Kofi], [Cleo, Pablo], [Dara, Omar], [Esme, Quinn],
               [Freya, Ravi], [Gia, Nico], [Hana, Luca], [Imani, Sven], [Juno, Theo]]
    beams: 2
  - day: 4
    booth: [Hana, Theo]
    match: true
    only: true
  - day: 4
    ceremony: [[Ada, Milo], [Bianca, Quinn], [Cleo, Nico], [Dara, Kofi], [Esme, Sven],
               [Freya, Ravi], [Gia, Luca], [Hana, Theo], [Imani, Omar], [Juno, Pablo]]
    beams: 3
  - day: 5
    booth: [Gia, Ravi]
    match: true
    only: true
  - day: 5
    ceremony: [[Ada, Milo], [Bianca, Luca], [Cleo, Sven], [Dara, Kofi], [Esme, Quinn],
               [Freya, Pablo], [Gia, Ravi], [Hana, Theo], [Imani, Omar], [Juno, Nico]]
    beams: 6
  - day: 6
    booth: [Dara, Kofi]
    match: true
    only: true
  - day: 6
    ceremony: [[Ada, Milo], [Bianca, Pablo], [Cleo, Sven], [Dara, Kofi], [Esme, Quinn],
               [Freya, Uri], [Gia, Ravi], [Hana, Theo], [Imani, Nico], [Juno, Omar]]
    beams: 4
  - day: 7
    booth: [Bianca, Luca]
    match: true
    also: [Uri]
    only: true
  - day: 7
    ceremony: [[Ada, Milo], [Bianca, Luca], [Cleo, Omar], [Dara, Kofi], [Esme, Nico],
               [Freya, Pablo], [Gia, Ravi], [Hana, Theo], [Imani, Sven], [Juno, Quinn]]
    beams: 10
