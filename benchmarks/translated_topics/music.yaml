# A model-written translation of the topic of the same name.
name: musik
language: id
concepts:
  musik:
    alat musik: [gitar, piano, biola, drum]
    genre: [jazz, rock, opera, hip hop]
    musisi: [penyanyi, komponis, band, orkestra]
    lagu: [album, melodi, lirik, irama]
