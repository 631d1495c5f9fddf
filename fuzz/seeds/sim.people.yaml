rule_set: !NToN
setA: [A, B, C, D]
setB: [A, B, C, D]
constraints:
- {type: !Box {num: 1}, check: !Lights [0], map: {A: B}}
