"""Everyday subjects, written as topics are. A page's nearness to them shows what an encoder gives by chance."""

TERMS_OF_A_SUBJECT = 5

# Model-written, each in English and in Indonesian.
_SUBJECTS = """
cooking, recipe, kitchen, spices, restaurant | memasak, resep, dapur, bumbu, restoran
politics, election, parliament, president, party | politik, pemilu, parlemen, presiden, partai
crime, police, suspect, court, prison | kejahatan, polisi, tersangka, pengadilan, penjara
economy, bank, trade, price, company | ekonomi, bank, perdagangan, harga, perusahaan
health, disease, doctor, hospital, medicine | kesehatan, penyakit, dokter, rumah sakit, obat
education, school, teacher, student, university | pendidikan, sekolah, guru, siswa, universitas
religion, god, prayer, faith, myth | agama, tuhan, doa, iman, mitos
travel, tourist, hotel, beach, holiday | wisata, turis, hotel, pantai, liburan
geography, country, city, island, population | geografi, negara, kota, pulau, penduduk
history, king, empire, century, civilisation | sejarah, raja, kekaisaran, abad, peradaban
film, actor, television, celebrity, cinema | film, aktor, televisi, selebritas, bioskop
literature, novel, poem, writer, language | sastra, novel, puisi, penulis, bahasa
art, painting, museum, architecture, design | seni, lukisan, museum, arsitektur, desain
fashion, clothes, shoes, beauty, cosmetics | mode, pakaian, sepatu, kecantikan, kosmetik
family, marriage, child, parent, love | keluarga, pernikahan, anak, orang tua, cinta
transport, car, road, train, aircraft | transportasi, mobil, jalan, kereta api, pesawat
farming, plant, tree, fruit, garden | pertanian, tanaman, pohon, buah, kebun
animals, mammal, fish, insect, species | hewan, mamalia, ikan, serangga, spesies
weather, climate, storm, temperature, season | cuaca, iklim, badai, suhu, musim
astronomy, planet, star, orbit, telescope | astronomi, planet, bintang, orbit, teleskop
science, mathematics, physics, theory, research | sains, matematika, fisika, teori, penelitian
industry, factory, machine, energy, mining | industri, pabrik, mesin, energi, pertambangan
work, employee, salary, office, career | pekerjaan, karyawan, gaji, kantor, karier
housing, furniture, building, rent, repair | perumahan, perabot, bangunan, sewa, perbaikan
law, rights, regulation, government, protest | hukum, hak, peraturan, pemerintah, unjuk rasa
philosophy, ethics, mind, society, culture | filsafat, etika, pikiran, masyarakat, budaya
accident, fire, earthquake, victim, rescue | kecelakaan, kebakaran, gempa, korban, penyelamatan
shopping, shop, discount, product, customer | belanja, toko, diskon, produk, pelanggan
sport, game, team, competition, exercise | olahraga, permainan, tim, kompetisi, latihan
computing, program, data, website, file | komputasi, program, data, situs web, berkas
entertainment, concert, dance, festival, song | hiburan, konser, tari, festival, lagu
conflict, army, diplomacy, border, peace | konflik, tentara, diplomasi, perbatasan, perdamaian
"""


def everyday_subjects(language: str | None) -> list[list[str]]:
    """In Indonesian, or else in English."""
    return [line.split(" | ")[language == "id"].split(", ") for line in _SUBJECTS.strip().splitlines()]
