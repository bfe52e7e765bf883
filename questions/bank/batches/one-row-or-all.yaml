slug: one-row-or-all
title: Stochastic, mini-batch and full-batch steps
topics: [stochastic, line-fit]
difficulty: medium
parameters:
  m: {from: 6, to: 12}
  d1: {from: -2, to: 2}
  d2: {from: -2, to: 2}
  d3: {from: -2, to: 2}
  gap: [-3, -2, 2, 3]
  w0: m + gap
  eta: [0.01, 0.02]
data: {x: [1, 2, 3, 4], y: [m + d1, 2*m + d2, 3*m + d3, 4*m]}
loss: mean((w*x - y)^2)
weights: {w: w0}
optimizer: {name: gd, lr: eta}
prompt: Make one update in three ways, each time from the same start.
parts:
  - {name: single, ask: update, prompt: Use row 3 alone., optimizer: {batches: [[3]]}, decimals: 3}
  - {name: pair, ask: update, prompt: Use rows 1 and 2., optimizer: {batches: [[1, 2]]}, decimals: 3}
  - {name: all, ask: update, prompt: Use all four rows., decimals: 3}
