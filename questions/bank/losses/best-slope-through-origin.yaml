slug: best-slope-through-origin
title: The best line through the origin
topics: [minimum, line-fit]
difficulty: medium
parameters:
  m: {from: 3, to: 11}
  d1: {from: -2, to: 3}
  d2: {from: -3, to: 3}
  d3: {from: -3, to: 3}
data: {x: [1, 2, 5], y: [m + d1, 2*m + d2, 5*m + d3]}
loss: mean((w*x - y)^2)
weights: [w]
prompt: A spring stretches by $y$ mm under a load of $x$ kg. Fit the line $y = wx$ to three readings.
parts:
  - {name: best, ask: minimum}
