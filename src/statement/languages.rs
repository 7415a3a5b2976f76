//! Sentences in other languages, judged by their grammatical markers alone. This finds the plainest
//! statements; a language model finds the rest.

use super::Category::{self, Entities, Events, Preferences, Profile};
use super::words::{self, Kind};
use super::{Strength, Verdict};
use crate::tokens::is_cjk;

/// Each field lists markers, separated by `|`. One that starts with `^` must open the sentence.
struct Markers {
    /// Questions, suppositions, quotations, and words that point at the moment or the screen.
    against: &'static str,
    kinds: [(Category, &'static str); 4],
}

/// Chinese, Japanese and Korean, which are matched anywhere in the text.
const UNSPACED: Markers = Markers {
    against: "？ | ? | 吗 | 呢 | 什么 | 怎么 | 为啥 | 是不是 | 能不能 | 如果 | 假如 | 假设 |
             假装 | 扮演 | 翻译 | 他说 | 她说 | 这个 | 那个 | 这里 | 这次 | 这段 | 这行 |
             暂时 | 先用 | 今天 | 刚才 | 可能 | 也许 | 好像 | 觉得 | 报错 | 我是说 | 我是想 |
             ですか | ますか | もし | これ | 今回 | 今日 | とりあえず | 翻訳 | 까요 | 나요 |
             만약 | 이번 | 오늘",
    kinds: [
        (
            Preferences,
            "以后 | 今后 | 从现在 | 从今 | 一律 | 永远 | 始终 | 总是用 | 每次都 | 默认用 |
             统一用 | 我喜欢 | 我更喜欢 | 我比较喜欢 | 我不喜欢 | 我讨厌 | 我习惯 | 我偏好 |
             我倾向 | 我一般 | 我通常 | 今後 | 常に | 必ず | いつも | が好き | が嫌い |
             앞으로 | 항상 | 절대 | 선호 | 좋아합니다",
        ),
        (
            Events,
            "我们决定 | 团队决定 | 决定了 | 已经决定 | 上线了 | 发布了 | 迁移到了 |
             ことに決め | ことにしました | リリースしました | 결정했 | 출시했",
        ),
        (
            Profile,
            "我是 | 我叫 | 我住在 | 我来自 | 我负责 | 我从事 | 我的名字 | 我的时区 | 我的母语 |
             年经验 | ^私は | ^僕は | に住んで | と申します | ^저는 | ^제 이름",
        ),
        (
            Entities,
            "记住 | ^我们的 | ^我们用 | ^我们使用 | 负责 | 部署在 | 存放在 | 叫做 | 代号 |
             覚えて | ^私たちの | ^弊社 | 担当して | 기억해 | ^우리",
        ),
    ],
};

/// Spanish, Portuguese, French, German, Italian and Russian, which are matched as whole words.
const SPACED: Markers = Markers {
    against: "? | ^si | ^se | ^wenn | ^если | esto | isso | ça | hier | aquí | aqui | ici |
             здесь | hoy | hoje | heute | aujourd'hui | oggi | сегодня | por ahora |
             pour l'instant | esta | cette | diese | falla | falha | échoue | fehler | error",
    kinds: [
        (
            Preferences,
            "prefiero | prefiro | je préfère | ich bevorzuge | preferisco | предпочитаю |
             a partir de ahora | de ahora en adelante | a partir de agora | désormais |
             à partir de maintenant | dorénavant | ab jetzt | ab sofort | d'ora in poi |
             ^siempre | ^sempre | ^nunca | ^всегда | ^никогда | bitte immer | usa siempre |
             use sempre | utilise toujours | réponds toujours | verwende immer |
             antworte immer | responde siempre",
        ),
        (
            Events,
            "hemos decidido | decidimos | nous avons décidé | on a décidé |
             wir haben beschlossen | wir haben entschieden | abbiamo deciso | мы решили",
        ),
        (
            Profile,
            "^soy | ^sou | ^eu sou | me llamo | meu nome é | vivo en | moro em | trabajo como |
             trabajo en | trabalho como | je m'appelle | j'habite | je travaille comme |
             je suis un | je suis une | ich heiße | ich wohne | ich arbeite als | ich bin ein |
             ich bin eine | mi chiamo | lavoro come | меня зовут | я работаю | я живу",
        ),
        (Entities, "recuerda que | lembre-se que | retiens que | merk dir | ricorda che | запомни"),
    ],
};

/// The markers that say outright that a statement lasts.
const OUTRIGHT: &str = "以后 | 今后 | 从现在 | 从今 | 记住 | 我是一名 | 我叫 | 今後 | 覚えて |
    앞으로 | 기억해 | a partir de ahora | de ahora en adelante | a partir de agora | désormais |
    à partir de maintenant | dorénavant | ab jetzt | ab sofort | d'ora in poi | recuerda que |
    lembre-se que | retiens que | merk dir | ricorda che | запомни";
/// Those that make it about the speaker.
const OWN_TASTE: &str = "喜欢 | 我讨厌 | 我习惯 | 我偏好 | 回答 | が好き | が嫌い | 선호 |
    prefiero | prefiro | je préfère | ich bevorzuge | preferisco | предпочитаю";

/// `None` if the sentence is left to the English rules; otherwise its verdict, if it has one.
pub fn judge(sentence: &str) -> Option<Option<Verdict>> {
    let words = words::of(sentence);
    let own = || words.iter().filter(|word| word.kind != Kind::Quotation);
    let is_unspaced =
        own().filter(|word| word.text.starts_with(is_cjk)).count() * 3 > own().count();
    let (markers, gap) = if is_unspaced { (&UNSPACED, "") } else { (&SPACED, " ") };
    let text = match is_unspaced {
        true => {
            let starts = words.iter().map(|word| word.start).skip(1).chain([sentence.len()]);
            let pieces = words.iter().zip(starts).filter(|(word, _)| word.kind != Kind::Quotation);
            pieces.map(|(word, end)| &sentence[word.start..end]).collect()
        }
        false => own().fold(" ".to_owned(), |text, word| text + &word.text + " "),
    };
    let has = |list: &str| {
        list.split('|').map(str::trim).any(|marker| match marker.strip_prefix('^') {
            Some(opening) => text.starts_with(&format!("{gap}{opening}{gap}")),
            None => text.contains(&format!("{gap}{marker}{gap}")),
        })
    };
    let category = markers.kinds.iter().find(|(_, list)| has(list)).map(|(category, _)| *category);
    let verdict = category.filter(|_| !has(markers.against)).and_then(|category| {
        let strength = Strength::outright_if(has(OUTRIGHT));
        let verdict = strength.of(category, "it has the grammar of a lasting statement")?;
        Some(Verdict { is_about_person: verdict.is_about_person || has(OWN_TASTE), ..verdict })
    });
    (is_unspaced || category.is_some()).then_some(verdict)
}
