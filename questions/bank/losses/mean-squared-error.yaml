slug: mean-squared-error
title: The mean squared error of a line
topics: [loss]
difficulty: easy
parameters:
  m: {from: 4, to: 12}
  d1: {from: -3, to: 3}
  d2: {from: -3, to: 3}
  d3: {from: -3, to: 3}
  gap: [-2, -1, 1, 2]
  w0: m + gap
data: {x: [1, 2, 3, 4], y: [m + d1, 2*m + d2, 3*m + d3, 4*m]}
loss: mean((w*x - y)^2)
weights: {w: w0}
prompt: |
  A taxi firm predicts the fare $y$ of a trip of $x$ km as $wx$, and checks this against four trips.
  How good is the guess $w = {{ w0 }}$?
parts:
  - {name: loss, ask: loss}
