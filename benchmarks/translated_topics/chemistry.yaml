# A model-written translation of the topic of the same name.
name: kimia
language: id
concepts:
  kimia:
    unsur kimia: [tabel periodik, nomor atom, isotop, logam]
    senyawa: [asam, garam, oksida, molekul]
    reaksi kimia: [katalis, oksidasi, pelarut]
    ikatan kimia: [ion, elektron, kovalen]
    kimia organik: [hidrokarbon, polimer]
