"""Model-written walls, and pages that only look like them."""

import pytest

from smartspider.pages import parse_html
from smartspider.pages.walls import find_wall, wall_at
from tests.support.site import paragraphs

PASSWORD = "<form><label>Email</label><input name=u><input type=password><button>Go</button></form>"
MENU = "<nav>" + "".join(f"<a href=/s{n}>Section {n}</a>" for n in range(80)) + "</nav>"
NOTICE = "Kantor desa tutup pada hari Jumat karena libur nasional, dan buka kembali pada hari Senin pagi."
DATED = "<article><time datetime=2024-04-03>3 April 2024</time></article>"


def page(title, text="", more=""):
    return f"<title>{title} | Kabar</title><body>{MENU}<main><h1>{title}</h1><p>{text}</p>{more}</main>"


WALLS = {
    "bot-check": [
        page("One moment, please...", "Please wait while we verify that you are a human visitor."),
        page("kabar.test", "Verifying you are <b>human</b>. This may take a few seconds."),
        page("Just a moment...", more="<noscript>Enable JavaScript and cookies to continue</noscript>"),
        page("Making sure you’re not a bot!", "Loading..."),
        page("Pardon Our Interruption", "Something about your browser made us think you were a bot."),
        page("Access Denied", "You don't have permission to access this server. Reference #18.2d"),
        page("Kabar", "Our systems have detected unusual traffic from your computer network."),
        page("Security check", more="<div class=h-captcha></div>"),
        page("Tunggu sebentar...", "Kami sedang memeriksa peramban Anda sebelum membuka situs."),
        page("Kabar", "Buktikan bahwa Anda bukan robot untuk melanjutkan."),
        page("Security check", "We need to make sure this request comes from a real person."),
        page("Hang on a second", "We check that you are a real person before we show the page you asked for."),
        "<title>Just a moment...</title><div id=root></div><script src=/c.js></script>",
        "<div id=app></div><script>window._cf_chl_opt={}</script>",
        "<script>document.cookie='pass='+6*7;location.reload()</script>",
    ],
    "login": [
        page("Sign in", more=PASSWORD),
        page("Masuk", "Belum punya akun? Daftar sekarang."),
        page("Kabar", "You must be logged in to view this page."),
        page("Members only", "This content is available to registered members. Please log in."),
        page("Harga gabah naik di tiga kabupaten", NOTICE, DATED + "<p>Silakan masuk untuk membaca artikel ini.</p>"),
        page(
            "Rice prices rise in three districts", "Prices rose again.", "<p>Subscribe or log in to continue reading."
        ),
        f"<title>Portal</title>{PASSWORD}",
    ],
    "consent": [
        page("Before you continue to Kabar", "We use cookies and data.", "<button>Accept all</button>"),
        page("Kabar", "Please accept our cookies to continue."),
        page("Kami menghargai privasi Anda", "Kami dan mitra memakai cookie.", "<button>Saya setuju</button>"),
        "<div class=consent><h2>We value your privacy</h2><p>We store cookies.</p><button>I agree</button></div>",
    ],
    "maintenance": [
        page("We’ll be back soon!", "Sorry for the inconvenience, but we’re performing some maintenance."),
        page("Maintenance", "Briefly unavailable for scheduled maintenance. Check back in a minute."),
        page("Kabar", "This site is currently down for maintenance."),
        page("Situs sedang dalam pemeliharaan", "Terima kasih atas kesabaran Anda."),
        page("Mohon maaf", "Website kami sedang dalam perbaikan. Silakan kembali beberapa saat lagi."),
        page("Under maintenance"),
        page("Scheduled maintenance", "We are working on our servers and expect to be back within the hour."),
    ],
    "parked": [
        page("kabar.test", "This domain may be for sale. Related searches: news, weather."),
        page("kabar.test is for sale", "Make an offer today."),
        page("Domain ini dijual", "Hubungi kami untuk penawaran."),
        page("Account Suspended", "Contact your hosting provider for more information."),
        '<script>window.onload=function(){window.location.href="/lander"}</script>',
    ],
}
REAL = [
    page("Why sites ask you to verify you are human", "Verify you are human, the box demands. Few enjoy it."),
    page("Captchas annoy readers", "The words “Please verify you are a human” greet one visitor in ten."),
    page("Just a moment", "A poem about the light on the river, and how soon it is gone."),
    page("Just a moment", "Checking your browser. " + " ".join(paragraphs(1) + paragraphs(2))),
    page("Scheduled maintenance", "The website will be down for maintenance on 3 April 2024. Try again later."),
    page("Pemeliharaan jaringan listrik", "Jaringan di Desa Sukamaju sedang dalam pemeliharaan hingga sore."),
    page("Situs pajak sedang dalam perbaikan", "Layanan daring berhenti sejak pagi.", DATED),
    page("Jembatan ditutup", "Jembatan sedang dalam perbaikan. Silakan kembali nanti."),
    page("Closed for the holidays", "Our bakery is closed this week. We will be back soon."),
    page("Cara login ke portal siswa", "Silakan masuk untuk melihat halaman nilai."),
    page("Login", "The login program starts a session on the system."),
    page("Libur", NOTICE, "<p>You must be logged in to post a comment.</p>" + PASSWORD),
    page("Libur", NOTICE, "<div class=cookie-bar>Please accept cookies to continue.<button>Accept all</button></div>"),
    page("Hubungi kami", more="<form><textarea></textarea><div class=g-recaptcha></div></form>"),
    page("Cookie policy", "We use cookies to count visits. You may reject all of them."),
    page("Scheduled maintenance", "The catalogue will be unavailable on Saturday morning. Please check back later."),
    page("Gangguan air bersih di wilayah utara", "Kami sedang melakukan perbaikan pompa. Air mengalir lagi sore ini."),
    page("Town pool", "The site is under construction and the pool opens next spring, with six lanes."),
    page("Are you a robot?", "A new exhibition at the science museum explores what separates people from machines."),
    page("Captcha", "A captcha is a test that checks whether you are human. It was invented in the late 1990s."),
    page("Rumah dijual", "Rumah ini dijual dengan harga murah."),
    "<title>Please wait</title><div id=app></div><noscript>Enable JavaScript</noscript><script src=a.js></script>",
    "<div id=app></div><script src=/cdn-cgi/challenge-platform/scripts/jsd/main.js></script>",
    "",
]


def wall_in(html):
    return find_wall(html.encode(), parse_html(html.encode(), "http://kabar.test/a"))


def short(html):
    return html.replace(MENU, "")[:60]


@pytest.mark.parametrize(("wall", "html"), [(wall, html) for wall in WALLS for html in WALLS[wall]], ids=short)
def test_a_wall_is_named(wall, html):
    assert wall_in(html) == wall


@pytest.mark.parametrize("html", REAL, ids=short)
def test_a_look_alike_is_left_alone(html):
    assert wall_in(html) is None


def test_an_address_names_a_wall_only_with_a_whole_part():
    assert wall_at("https://id.test/wp-login.php?next=/a") == "login"
    assert wall_at("https://consent.id.test/m") == "consent"
    assert wall_at("https://id.test/how-to-login/bridge-maintenance") is None
