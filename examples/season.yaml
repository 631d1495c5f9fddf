# An invented season, five days in. Oddsworth's solver made the moves (see play_seasons.py).
#   oddsworth ayto track examples/season.yaml
format: 1
title: Heartbreak Lagoon
left: [Ada, Bianca, Cleo, Dara, Esme, Freya, Gia, Hana, Imani, Juno]
right: [Kofi, Luca, Milo, Nico, Omar, Pablo, Quinn, Ravi, Sven, Theo]

# Each day has a booth, then a ceremony. Beams count every right couple, confirmed ones included.
events:
  - day: 1
    booth: [Ada, Kofi]
    match: true
  - day: 1
    ceremony: [[Ada, Kofi], [Bianca, Luca], [Cleo, Milo], [Dara, Nico], [Esme, Omar],
               [Freya, Pablo], [Gia, Quinn], [Hana, Ravi], [Imani, Sven], [Juno, Theo]]
    beams: 1
  - day: 2
    booth: [Bianca, Milo]
    match: false
  - day: 2
    ceremony: [[Ada, Kofi], [Bianca, Theo], [Cleo, Sven], [Dara, Ravi], [Esme, Pablo],
               [Freya, Quinn], [Gia, Omar], [Hana, Nico], [Imani, Milo], [Juno, Luca]]
    beams: 2
  - day: 3
    booth: [Bianca, Nico]
    match: false
  - day: 3
    ceremony: [[Ada, Kofi], [Bianca, Theo], [Cleo, Ravi], [Dara, Sven], [Esme, Quinn],
               [Freya, Omar], [Gia, Pablo], [Hana, Milo], [Imani, Luca], [Juno, Nico]]
    beams: 2
  - day: 4
    booth: [Bianca, Omar]
    match: false
  - day: 4
    ceremony: [[Ada, Kofi], [Bianca, Quinn], [Cleo, Pablo], [Dara, Luca], [Esme, Nico],
               [Freya, Sven], [Gia, Omar], [Hana, Milo], [Imani, Theo], [Juno, Ravi]]
    beams: 2
  - day: 5
    booth: [Bianca, Pablo]
    match: true
  - day: 5
    ceremony: [[Ada, Kofi], [Bianca, Pablo], [Cleo, Sven], [Dara, Luca], [Esme, Quinn],
               [Freya, Theo], [Gia, Nico], [Hana, Omar], [Imani, Milo], [Juno, Ravi]]
    beams: 4
