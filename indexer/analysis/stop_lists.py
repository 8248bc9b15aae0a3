"""Model-written lists of function words. Words that carry a subject (kerja, ibu, system, fire) are left out."""

_INDONESIAN = """
    ada adalah adanya adapun agak agar akan akankah amat anda antar antara apa apabila apakah apalagi apapun atas atau
    ataukah ataupun bagai bagaimana bagaimanakah bagaimanapun bagi bahkan bahwa bakal beberapa begini begitu beliau
    belum berapa berapakah beserta bila bilamana bisa boleh bukan bukankah cuma dalam dan dapat dari daripada deh demi
    demikian dengan dgn di dia dialah dimana dimanakah dirinya dll dong dsb engkau hal hampir hanya hanyalah harus
    hendak hingga ia ialah ini inilah itu itulah jadi jangan jika jikalau juga justru kah kalau kalaupun kalian kami
    kamu kan kapan kapankah karena karenanya kau ke kecuali kemana kemudian kenapa kepada kepadanya ketika kita kok ku
    lagi lah lain lainnya lalu lebih maka mana manakah masih masing maupun melainkan melalui memang mengapa mengenai
    menjadi menurut mereka merupakan meski meskipun mu mungkin namun nya oleh olehnya pada padahal padanya paling para
    per pernah pula pun saat saja sambil sampai sana sang sangat saya sebab sebagai sebagaimana sebelum sebuah secara
    sedang sedangkan sehingga sejak sekalipun selain selalu selama seluruh sementara semua seolah seorang seperti
    serta sesuatu sesudah setelah setiap sewaktu si siapa siapakah sih sini situ suatu sudah supaya tadi tak tanpa tapi
    tdk telah tentang terhadap terlalu tersebut tetap tetapi tiap tidak toh tsb untuk utk walau walaupun ya yaitu yakni
    yang yg aku
"""

_ENGLISH = """
    a about above across after again against all almost along already also although always am among an and another any
    anybody anyone anything are aren't around as at be because been before being below beside besides between beyond
    both but by can can't cannot could couldn't did didn't do does doesn't doing don't down during each either else
    etc even ever every few for from further had hadn't has hasn't have haven't having he he'd he'll he's hence her
    here hers herself him himself his how however i i'd i'll i'm i've if in into is isn't it it's its itself just let's
    many may me might more most much must my myself neither no nor not of off on once only onto or other others ought
    our ours ourselves out over own per quite rather same shall she she'd she'll she's should shouldn't since so some
    somebody someone something such than that that's the their theirs them themselves then there there's thereby
    therefore these they they'd they'll they're they've this those though through throughout thus to too toward towards
    under unless until up upon us very via was wasn't we we'd we'll we're we've were weren't what what's whatever when
    whenever where whereas whether which while who who's whom whose why will with within without won't would wouldn't
    yet you you'd you'll you're you've your yours yourself yourselves
"""

_LISTS = {"id": frozenset(_INDONESIAN.split()), "en": frozenset(_ENGLISH.split())}


def stop_words(language: str | None) -> frozenset[str]:
    """The function words of a language, as `tokenize` writes them; none for a language without a list."""
    return _LISTS.get(language or "", frozenset())
