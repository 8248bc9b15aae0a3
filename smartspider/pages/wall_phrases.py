"""How each kind of wall words and marks itself, in English and Indonesian. Model-written."""

import re
from enum import StrEnum
from typing import NamedTuple


class Wall(StrEnum):
    BOT_CHECK = "bot-check"
    PARKED = "parked"
    MAINTENANCE = "maintenance"
    LOGIN = "login"
    CONSENT = "consent"


class Signs(NamedTuple):
    """Patterns for lower-case text."""

    title: str  # a whole heading, which a real page may have too
    says: str  # what only a wall tells its visitor
    hint: str  # enough under such a title
    path: str  # a whole part of its address
    code: bytes = b""  # what only a wall loads


_BE = r"(?: is| are|'s|'re)"
_NOW = r"(?: (?:currently|temporarily|presently|now|briefly|just))*"
_SITE = r"(?:(?:web ?)?site|blog|portal|store|shop|forum|page|server|system|service|we|\w\.[a-z]{2,6})"
_SITUS = r"(?:situs|web(?:site)?|laman|halaman|portal|server|sistem|layanan|aplikasi|kami)(?: \w+){0,2}?,?"
_HUMAN = r"(?:an? )?(?:real )?(?:human|person|visitor|not (?:an? )?(?:ro)?bot)"
_LOG_IN = r"(?:(?:log|sign)(?:ged|ed)?[ -]?(?:in|on)|subscribe|register|an? (?:\w+ )?(?:member|subscriber))"
_MASUK = r"(?:masuk|log ?in|sign in|berlangganan)"
_READ = (
    r"(?:continue(?: reading| to \w+|(?=\W*$|,))|keep reading|read (?:on|more)|(?:view|read|see|access|unlock)"
    r" (?:(?:this|the|that|our) )?(?:(?:full|rest of (?:the|this)|whole|requested|premium) )?"
    r"(?:page|content|article|story|post|site|area|section|forum|resource|it)s?\b)"
)
_BACA = (
    r"(?:melanjutkan|lanjut|(?:dapat |bisa )?(?:membaca|baca|melihat|mengakses|membuka)"
    r" (?:seluruh |isi )?(?:halaman|laman|konten|artikel|berita|situs|selengkapnya|kelanjutan))"
)
_WORKS = r"(?:pemeliharaan|perbaikan|perawatan|maintenance|pengembangan|pembaruan|peningkatan)"
_BACK = (
    r"(?:we(?:'ll| will) )?be (?:right back|back(?: online| up)? (?:soon|shortly))|back soon"
    r"|(?:kami )?(?:akan )?segera kembali"
)

SIGNS = {
    Wall.BOT_CHECK: Signs(
        title=r"(?:just a|one) (?:moment|second)(?:,? please)?|please wait|(?:hold|hang) on(?: a \w+)?"
        r"|one more step|attention required"
        r"|access (?:denied|blocked)|request (?:rejected|blocked)|pardon (?:our|the) interruption|ddos.guard|captcha"
        r"|(?:(?:security|browser|human|bot|robot|captcha) )(?:check(?:point)?|verification|challenge)(?: required)?"
        r"|verification(?: required)?|verifying|client challenge|too many requests|akses (?:ditolak|diblokir)"
        r"|(?:(?:mohon|harap|silakan) )?tunggu(?: sebentar)?|sebentar|satu langkah lagi"
        r"|(?:pemeriksaan|verifikasi)(?: (?:keamanan|browser|peramban|manusia|diperlukan))?",
        says=rf"(?:verif|confirm|prove|mak(?:e|ing) sure|check|ensur|show)\w*(?: us)?(?: that| if| whether)?"
        rf" you{_BE} {_HUMAN}|^are you (?:an? )?(?:human|robot|bot)\b|think (?:that )?you (?:were|are|might be) a bot"
        r"|(?:checking|verifying) (?:your (?:browser|connection|request)|(?:if|that) (?:the site|your) connection)"
        r"|your (?:request|browser|connection) is being (?:verified|checked)|review the security of your connection"
        r"|(?:unusual|suspicious|automated) (?:traffic|activity|requests) (?:coming )?from your"
        r"|(?:complete|solve) th(?:e|is) (?:security check|captcha|challenge|puzzle)(?: below)? to "
        r"(?:access|continue|proceed)"
        r"|press (?:and|&) hold to confirm|^(?:sorry, )?you have been blocked|the requested url was rejected"
        r"|request unsuccessful\W+incapsula|security service to protect (?:itself|against)"
        r"|(?:verifikasi|pastikan|memastikan|bukti|konfirmasi)\w*(?: dulu)?(?: bahwa| apakah| kalau)? (?:anda|kamu)"
        r" (?:adalah |seorang |benar-benar |pengunjung )*(?:manusia|bukan (?:ro)?bot)|^apakah (?:anda|kamu) "
        r"(?:manusia|robot)"
        r"|(?:memeriksa|memverifikasi|mengecek|meninjau) (?:keamanan )?(?:browser|peramban|koneksi|permintaan) "
        r"(?:anda|kamu)"
        r"|(?:browser|peramban|koneksi|permintaan) anda sedang di(?:periksa|verifikasi)"
        r"|(?:lalu lintas|aktivitas) (?:yang )?(?:tidak (?:biasa|wajar)|mencurigakan) dari \w+ (?:\w+ )?anda"
        r"|selesaikan (?:captcha|pemeriksaan keamanan|verifikasi)[\w ]{0,20} untuk (?:melanjutkan|mengakses)",
        hint=r"ray id|reference #|incident id|support id|javascript and cookies|javascript dan (?:cookie|kuki)"
        r"|not a robot|bukan robot|automated (?:traffic|access|requests)|your (?:ip|request|connection)"
        r"|(?:ip|permintaan|koneksi) anda|characters you see|ddos protection"
        r"|\b(?:human|real person|(?:ro)?bots?|captcha|manusia)\b|(?:check|verify)\w* your|verifikasi (?:anda|browser)",
        path=r"(?:sg|show|re)?captcha(?:-delivery)?|(?:bot|human|browser)[-_]?(?:check|verification)|perfdrive",
        code=rb"_cf_chl_opt|cf-browser-verification|/orchestrate/(?:chl_page|jsch|managed)|captcha-delivery\.com"
        rb"|px-captcha|gokuProps|sucuri_cloudproxy_js|anubis_challenge|ddos-guard/js-challenge|/sgcaptcha/"
        rb"|slowAES\.decrypt|bm-verify|_Incapsula_Resource\?(?!SWJIYLWA)|/_fs-ch-",
    ),
    Wall.PARKED: Signs(
        title=r"(?:parked|expired) domain.{0,40}"
        r"|domain (?:parked|parking|expired|for sale|dijual|kedaluwarsa)|coming soon"
        r"|(?:account|website) suspended|akun ditangguhkan|segera hadir|welcome to nginx|it works"
        r"|apache2 \w+ default page|default web ?site page",
        says=r"(?:(?:this|the) (?:domain|web ?page|website)(?: name)?(?: \S+\.\w+)?|^\S+\.[a-z]{2,12})"
        r" (?:is|may be|might be|has|has been) (?:currently |now )?(?:(?:available )?for "
        r"(?:sale|purchase)|parked|expired)"
        r"|^buy this domain|this (?:account|website|site) has been suspended"
        r"|this domain (?:was|has been|is) (?:just|recently) registered|^future home of something"
        r"|domain (?:ini|\S+\.\w+) (?:(?:sedang|telah|sudah|mungkin) )?"
        r"(?:dijual|diparkir|ke?adaluw?arsa|kedaluwarsa|expired|habis masa|berakhir)|^beli domain ini"
        r"|masa (?:aktif|berlaku) domain (?:ini|anda) (?:telah|sudah)|(?:akun|situs|website|hosting) ini "
        r"(?:\w+ )?ditangguhkan",
        hint=r"this domain|domain ini|hosting provider|penyedia hosting|web server is|if you (?:can )?"
        r"(?:see|read) this page"
        r"|related searches|your domain|domain anda",
        path=r"suspendedpage|sedoparking|hugedomains|afternic|parkingcrew",
        code=rb"sedoparking\.com|parkingcrew\.net|parking-lander|window\.park\s*=|adsense/domains/caf\.js"
        rb"|location\.href\s*=\s*[\"']/lander",
    ),
    Wall.MAINTENANCE: Signs(
        title=r"(?:(?:web)?site |system |server )?(?:(?:is )?under |down for |scheduled )?maintenance"
        r"(?: mode| in progress)?"
        r"|(?:(?:web)?site )?under construction|(?:503 )?(?:(?:service|site) )?(?:temporarily )?(?:unavailable|offline)"
        rf"|{_BACK}|(?:mode |sedang |dalam )*{_WORKS}(?: (?:sistem|situs|server|website|terjadwal))?",
        says=rf"{_SITE}{_BE}{_NOW} (?:(?:down|offline|closed|unavailable) (?:for|due to)|under(?:going)?|in|performing"
        r"|doing|carrying out) (?:(?:some|a bit of|scheduled|routine|planned|essential|site|system|a) )*"
        r"(?:maintenance|construction|upgrades?)\b|^briefly unavailable for scheduled maintenance"
        r"|^maintenance mode is on"
        rf"|(?:site|server|service){_BE} (?:currently|temporarily) (?:unavailable|offline|down)"
        rf"|we{_BE}{_NOW} (?:updating|upgrading|working on|improving) (?:our|the) (?:web)?site"
        r"|^(?:(?:web)?site )?(?:under|down for) maintenance\W*$|^error establishing a database connection"
        rf"|{_SITUS} (?:saat ini |sementara )?(?:sedang|masih|lagi|dalam) (?:dalam "
        rf"|menjalani |melakukan |proses |masa |tahap )*"
        rf"(?:{_WORKS}(?! (?:jalan|jembatan|gedung|pipa|jaringan))|diperbaiki|diperbarui)"
        rf"|^sedang (?:dalam )?{_WORKS}\W*$|tidak tersedia (?:\w+ ){{0,3}}(?:karena|untuk) pemeliharaan",
        hint=rf"{_BACK}|(?:check|come) back (?:soon|later|shortly|in a)|try again (?:later|in a)"
        r"|(?:coba|kembali|kunjungi)(?: lagi| kembali)? (?:nanti|beberapa saat)"
        r"|\bbe back\b|back online|available (?:again|soon|shortly)|patience|inconvenience|ketidaknyamanan|kesabaran"
        r"|kembali (?:normal|online)|(?:our|the) (?:servers?|(?:web)?site)\b",
        path=r"(?:under[-_]?)maintenance|maintenance(?:[-_]?mode)?",
    ),
    Wall.LOGIN: Signs(
        title=r"(?:please |member |user |customer )?(?:log|sign)[ -]?(?:in|on)(?: "
        r"(?:required|page|to .{1,30}|or \w+ ?\w*))?"
        r"|(?:authentication|authori[sz]ation|subscription) required|(?:members|subscribers)[ -]only|protected: .*"
        r"|restricted (?:area|content|access)|(?:silakan |halaman )?(?:masuk|login)(?: "
        r"(?:ke )?akun.{0,20}| anggota| diperlukan)?"
        r"|(?:konten )?khusus (?:anggota|pelanggan|member)|akses terbatas",
        says=rf"(?:^|(?:please|must|need to|have to|must be|need to be|,) ){_LOG_IN}"
        rf"(?: (?:or|and|with|to your|first|now)(?: [\w-]+){{0,5}}?)? (?:in order )?to {_READ}"
        rf"|^to {_READ}[\w ]{{0,20}},? (?:please |you (?:must|need to) (?:be )?)?{_LOG_IN}"
        r"|this (?:page|content|article|story|post|area|section) is (?:only |exclusively )?"
        r"(?:(?:available|visible|reserved|restricted|exclusive|open) )?(?:only )?(?:to|for) (?:\w+ |logged-in )?"
        r"(?:members|subscribers|users)|this (?:content|post|page) is password.protected"
        rf"|(?:^|(?:sila[h]?kan|harus|perlu|harap|mohon|wajib) ){_MASUK}(?: \w+){{0,5}}? untuk {_BACA}"
        rf"|^untuk {_BACA}[\w ]{{0,25}},? (?:silah?kan|anda harus|harap) {_MASUK}"
        r"|(?:halaman|konten|artikel|berita) ini (?:hanya|khusus|eksklusif) (?:\w+ ){0,4}"
        r"(?:anggota|pelanggan|member|pengguna)"
        r"|konten ini dilindungi (?:dengan )?(?:kata )?sandi",
        hint=r"forgot(?:ten)? (?:your )?password\?|lupa (?:kata sandi|password)\?|(?:continue|sign in) with "
        r"(?:google|apple)"
        r"|n't have an account\?|belum punya akun\?|session has expired|sesi anda (?:telah|sudah)"
        r"|please (?:log|sign) ?in|silah?kan (?:masuk|login)|need an account|(?:with|to) your account"
        r"|(?:registered|only) (?:users|members|subscribers)|harus (?:masuk|login)|"
        r"(?:anggota|pengguna|akun) .{0,15}terdaftar",
        path=r"(?:wp-|service)?log[-_]?(?:in|on)|sign[-_]?in|masuk|sso|authwall|authorize|paywall",
    ),
    Wall.CONSENT: Signs(
        title=r"before you continue.{0,40}|we (?:value|respect|care about) your privacy|your privacy"
        r"(?: choices| matters)?"
        r"|(?:cookie |privacy )?consent(?: required)?|cookie ?wall|(?:cookie|privacy) (?:settings|preferences|choices)"
        r"|(?:we use|this (?:web)?site uses) cookies|age verification|verifikasi (?:usia|umur)"
        r"|cookies on .{1,30}"
        r"|sebelum (?:anda )?melanjutkan.{0,40}|kami (?:menghargai|menghormati) privasi anda|privasi anda"
        r"|persetujuan(?: (?:cookie|kuki|privasi))?|pengaturan (?:cookie|kuki|privasi)",
        says=r"(?:^|(?:please|must|need to|have to) )(?:accept|agree to|consent to|allow)"
        rf" [\w ]{{0,30}}(?:cookies|tracking|privacy policy)[\w ]{{0,20}} to (?:{_READ}|continue|use this)"
        rf"|^(?:to {_READ}|to continue|before you (?:can )?continue)[\w ]{{0,30}},? "
        rf"(?:please|you must|you need to|we need your)"
        r" (?:accept|agree|consent)|we need your consent (?:to|before)|you must be (?:over |at least )?"
        r"(?:18|21)\b.{0,30} to enter"
        rf"|(?:setujui|menyetujui|terima|menerima|izinkan) [\w ]{{0,30}}(?:cookie|kuki)[\w ]{{0,25}} untuk {_BACA}"
        rf"|^(?:untuk|sebelum) {_BACA}[\w ]{{0,30}},? [\w ]{{0,20}}(?:setujui|menyetujui|persetujuan)",
        hint=r"(?:accept|reject|allow) (?:all|cookies)|\bi (?:agree|accept)\b|(?:accept|agree) and continue|^"
        r"(?:accept|agree)$"
        r"|(?:terima|tolak|setujui) semua|saya setuju|^(?:setuju|terima)$"
        r"|we and our .{0,15}partners|we use cookies and data|whether you agree|your consent|anda menyetujui"
        r"|persetujuan anda",
        path=r"(?:cookie[-_]?|collect)?consent|cookie[-_]?wall|guce",
    ),
}

# Sentences and headlines that tell of walls, where a wall itself speaks.
TELLING = re.compile(
    r"\b(?:says?|said|reads|saying|asks?|asked(?! for)|asking|messages?|means|often|sometimes"
    r"|usually|sites|websites|will be (?:down|un)"
    r"|is an? \w+ (?:that|which)|adalah (?:sebuah|suatu)"
    r"|kata(?! sandi)|ujar|menurut|pesan|tulisan|bertuliskan|meminta|(?<!yang )diminta|sering|biasanya|artinya)\b"
)
EXPLAINING = re.compile(
    r"\b(?:how|why|what|guide|tips|explained|fix(?:ing)?|cara|mengapa|kenapa|apa itu|panduan|mengatasi|pengumuman)\b"
)
SPEAKS_TO_VISITOR = re.compile(r"\b(?:your?|we|our|please|sorry|anda|kamu|kami|mohon|maaf|silah?kan|harap)\b")
# Work on a road or a pump is news, and so is work that is yet to come.
ON_THE_WEB = re.compile(r"\b(?:web|(?:this|our) (?:site|page|blog|store)|^site|server|situs|laman|halaman|portal)")
TO_COME = re.compile(
    r"will be (?:unavailable|offline|down|closed)|akan (?:di(?:hentikan|lakukan|tutup)|melakukan|tidak)"
    r"|\b(?:(?:mon|tues|wednes|thurs|fri|satur|sun)day|weekend|tomorrow|senin|selasa|rabu|kamis|jumat|sabtu|besok)\b"
)
# Sentences that carry on a wall's talk, and so are not the page's own matter.
SMALL_TALK = re.compile(
    r"\b(?:your?|we|our|us|please|sorry|browser|cookies?|javascript|domain|password|automatic\w*|seconds|secur\w+"
    r"|anda|kamu|kami|mohon|maaf|silah?kan|harap|peramban|kuki|sandi|otomatis|detik|keamanan)\b"
)
