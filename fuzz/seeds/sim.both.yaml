rule_set: !SpecialS6R [C, Z]
setA: [A, B, C]
setB: [X, Y, Z]
constraints:
- {type: !Box {num: 1}, check: !Lights [1], map: {A: X}}
