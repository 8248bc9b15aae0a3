# A model-written translation of the topic of the same name.
name: sejarah militer
language: id
concepts:
  sejarah militer:
    perang: [pertempuran, pengepungan, invasi, kampanye]
    angkatan darat: [prajurit, infanteri, kavaleri, jenderal]
    angkatan laut: [kapal tempur, armada, kapal selam]
    senjata: [artileri, tank, senapan]
    korban:
