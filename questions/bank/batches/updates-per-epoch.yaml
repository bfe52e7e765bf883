slug: updates-per-epoch
title: Counting updates
topics: [stochastic]
difficulty: easy
parameters:
  rows: {from: 1100, to: 9900, step: 200}
  size: [16, 32, 64, 128]
  epochs: [5, 8, 12, 20]
prompt: |
  A data set has ${{ rows }}$ examples, and is trained in mini-batches of ${{ size }}$.
  The examples left over at the end of an epoch make one smaller batch.
parts:
  - name: each
    ask: number
    prompt: "How many updates are there in one epoch?"
    answer: ceil(rows/size)
    absolute: 0
    why: 'Divide the examples by the batch size, and round up for the smaller last batch.'
  - name: total
    ask: number
    prompt: "How many are there in ${{ epochs }}$ epochs?"
    answer: each*epochs
    absolute: 0
    why: 'Every epoch has the same number of updates.'
