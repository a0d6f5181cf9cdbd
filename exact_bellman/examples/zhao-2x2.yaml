title: 2x2 grid with a forbidden cell and a target
source: Shiyu Zhao, Mathematical Foundations of Reinforcement Learning, sections 2.5 and 3.1
gamma: 0.9
grid:
  picture: |
    . F
    . T
  actions: [up, down, left, right, stay]
  bump: -1
  cells:
    F: {enter: -1}
    T: {enter: 1}
policies:
  down: [down, down, right, stay]
  mixed: [{right: 1/2, down: 1/2}, down, right, stay]
claims:
  - {policy: down, gamma: symbolic, values: {r0c0: γ/(1-γ), r1c1: 1/(1-γ)}}
  - {policy: mixed, gamma: symbolic, values: {r0c0: -0.5 + γ/(1-γ)}}
  - {policy: mixed, values: [8.5, 10, 10, 10]}
