"""Openings of pages on everyday subjects. Their mean vector is what pages share, whatever they are about."""

# Model-written, each in English and in Indonesian.
_OPENINGS = """
Fry the onions until they are soft, then add the chicken and coconut milk. Let it simmer for an hour and serve with
rice.

Tumis bawang sampai layu, lalu masukkan ayam dan santan. Masak dengan api kecil selama satu jam dan sajikan dengan
nasi.

The ruling coalition lost its majority on Sunday. The opposition leader said that she would begin talks to form a
cabinet.

Koalisi yang berkuasa kehilangan mayoritas pada hari Minggu. Pemimpin oposisi mengatakan akan memulai pembicaraan
untuk membentuk kabinet.

Two men were arrested after a jewellery shop was robbed at knifepoint. Detectives are still looking for the driver.

Dua pria ditangkap setelah sebuah toko emas dirampok dengan senjata tajam. Penyidik masih memburu pengemudinya.

Inflation slowed in the third quarter as exports recovered. Analysts expect interest rates to stay where they are.

Inflasi melambat pada kuartal ketiga seiring pulihnya ekspor. Analis memperkirakan suku bunga tidak akan berubah.

Diabetes often goes unnoticed for years. Patients should have their blood tested if they are always thirsty or tired.

Diabetes sering tidak disadari selama bertahun-tahun. Pasien sebaiknya memeriksakan darah jika selalu haus atau lelah.

The new curriculum gives pupils fewer exams and more projects. Many classrooms still lack the textbooks for it.

Kurikulum baru mengurangi ujian dan menambah tugas proyek bagi murid. Banyak kelas belum memiliki buku pelajarannya.

Thousands of pilgrims gathered at the temple before dawn. Monks read from the scriptures and blessed the worshippers.

Ribuan peziarah berkumpul di candi sebelum fajar. Para biksu membacakan kitab suci dan memberkati umat.

The bay is an easy weekend trip, with cheap guest houses and good snorkelling. Book early if you visit in July.

Teluk ini cocok untuk akhir pekan, dengan penginapan murah dan tempat snorkeling yang bagus. Pesan lebih awal jika
berkunjung pada Juli.

The province lies on the northern coast and borders two others. Most of its three million people live around the
capital.

Provinsi ini terletak di pesisir utara dan berbatasan dengan dua provinsi lain. Sebagian besar dari tiga juta warganya
tinggal di sekitar ibu kota.

The dynasty ruled the valley from 1293 until its fall. Its last sultan left the throne to a nephew, who was soon
deposed.

Dinasti itu menguasai lembah tersebut sejak 1293 hingga runtuh. Sultan terakhirnya mewariskan takhta kepada keponakan,
yang segera digulingkan.

The sequel opens next month with most of the original cast. Its director says that shooting took nearly a year.

Sekuelnya tayang bulan depan dengan sebagian besar pemeran lama. Sutradaranya mengatakan syuting memakan waktu hampir
setahun.

Her third book is a collection of short stories told by one narrator. Critics have praised its spare prose.

Buku ketiganya adalah kumpulan cerita pendek dengan satu pencerita. Para kritikus memuji prosanya yang ringkas.

The gallery is showing forty portraits and sculptures from his early years. Several of the canvases have never been
exhibited.

Galeri itu memamerkan empat puluh potret dan patung dari masa awalnya. Beberapa kanvas belum pernah dipamerkan.

Loose linen dresses were everywhere on the runway this season. Wear one with flat sandals and a bright lipstick.

Gaun linen longgar memenuhi panggung peragaan musim ini. Padukan dengan sandal datar dan lipstik cerah.

After their second baby was born, the couple moved in with her mother. Raising the twins had left them little time
together.

Setelah bayi kedua lahir, pasangan itu tinggal bersama ibu sang istri. Mengasuh si kembar membuat mereka jarang
berdua.

The new bus line will link the airport with the central station. Commuters hope that it will ease traffic on the
motorway.

Jalur bus baru akan menghubungkan bandara dengan stasiun pusat. Para penumpang berharap kemacetan di tol berkurang.
"""

OPENINGS = [" ".join(opening.split()) for opening in _OPENINGS.split("\n\n")]
