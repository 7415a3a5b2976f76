//! Classes of English words: the closed classes of the grammar, and verbs and nouns grouped by what
//! they mean. The rules name classes, never sentences.

use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use super::words::Word;

/// A set of words, and of phrases whose words are joined by `_`. It is built on first use.
pub struct Class(&'static str, OnceLock<FxHashMap<&'static str, Vec<Vec<&'static str>>>>);

impl Class {
    /// The further words of each entry that starts with `word`.
    fn entries(&self, word: &str) -> &[Vec<&'static str>] {
        let build = || {
            let mut all: FxHashMap<_, Vec<_>> = FxHashMap::default();
            for mut entry in self.0.split_whitespace().map(|entry| entry.split('_')) {
                all.entry(entry.next().unwrap_or_default()).or_default().push(entry.collect());
            }
            all
        };
        self.1.get_or_init(build).get(word).map_or(&[], Vec::as_slice)
    }

    pub fn has(&self, word: &str) -> bool {
        self.entries(word).iter().any(Vec::is_empty)
    }

    /// What follows the longest entry that `words` start with.
    pub fn after<'a>(&self, words: &'a [Word]) -> Option<&'a [Word]> {
        let (first, rest) = words.split_first()?;
        let is_next = |more: &&Vec<&str>| {
            more.len() <= rest.len() && more.iter().zip(rest).all(|(own, word)| word.text == *own)
        };
        self.entries(&first.text).iter().filter(is_next).map(Vec::len).max().map(|it| &rest[it..])
    }

    /// Where the first entry in `words` starts, and what follows it.
    pub fn find<'a>(&self, words: &'a [Word]) -> Option<(usize, &'a [Word])> {
        (0..words.len()).find_map(|at| Some((at, self.after(&words[at..])?)))
    }

    pub fn is_in(&self, words: &[Word]) -> bool {
        self.find(words).is_some()
    }

    /// Whether `word` is in the class, or is one of its words with a regular ending.
    pub fn has_form(&self, word: &str) -> bool {
        let endings = [
            ("s", ""),
            ("es", ""),
            ("ies", "y"),
            ("ed", ""),
            ("ed", "e"),
            ("ied", "y"),
            ("ing", ""),
            ("ing", "e"),
        ];
        self.has(word)
            || endings.iter().any(|(ending, restored)| {
                word.strip_suffix(ending).is_some_and(|stem| {
                    let undoubled = stem
                        .char_indices()
                        .next_back()
                        .filter(|(at, last)| stem[..*at].ends_with(*last));
                    self.has(&[stem, restored].concat())
                        || undoubled.is_some_and(|(at, _)| self.has(&stem[..at]))
                })
            })
    }
}

macro_rules! classes {
    ($($(#[$doc:meta])* $name:ident = $words:literal;)*) => {
        $($(#[$doc])* pub static $name: Class = Class($words, OnceLock::new());)*
    };
}

classes! {
    /// Every word that carries grammar and no subject.
    FUNCTION = "a an the this that these those my our your his her its their i we you he she it
        they me us him them there here what which who whom whose when where why how all any each
        every some no none both either am is are was were be been being do does did have has had
        will would can could may might must shall should not and or but so because if unless while
        although though since as than then of in on at to for from with without by about into onto
        over under between through during before after across per via up out off please too very
        just also only really something anything everything nothing someone everyone anyone yes";
    AUXILIARIES = "am is are was were do does did have has had will would can could may might must
        shall should";
    BE = "am is are";
    /// What stands before the `nt` of a negative that lacks its apostrophe.
    NEGATED = "do does did is are was ca wo should have has";
    DETERMINERS = "a an the this that these those my our your his her its their all any each every
        some no both another";
    PREPOSITIONS = "of in on at to for from with without by about into onto over under between
        through during before after across per via within inside behind near around as like";
    /// Subjects that mean nothing outside the conversation.
    PRONOUNS = "it this that these those they he she there here you something nothing everything
        someone somebody nobody anything one both none";
    QUESTION_WORDS = "what which who whom whose why how where";
    /// Words that start a clause of their own.
    CONJUNCTIONS = "so but because since although though which while whereas otherwise unless";
    /// Adverbs between a subject and its verb.
    ADVERBS = "also really just actually mostly mainly primarily personally strongly much still
        now currently recently finally officially already only all both absolutely definitely
        honestly totally simply originally formally eventually ultimately first pretty quite fairly
        very completely relatively fully generally usually normally typically always never often
        rarely seldom ever exclusively almost automatically";
    /// Adverbs that make a habit or a rule of a verb.
    HABITUAL = "always never usually normally typically generally often rarely seldom ever
        habitually routinely consistently everywhere anywhere whenever henceforth exclusively
        nowadays";
    /// Words with which a message opens before it says anything.
    INTERJECTIONS = "ok okay so and but also oh ah well hey hi hello yes yeah yep no nope right
        btw fyi fwiw anyway actually honestly personally plus please again thanks great cool good
        nice perfect sure alright ugh hmm wait sorry seriously just lastly finally additionally
        importantly important ps nb note update correction context background wow yup haha";
    HEDGES = "maybe perhaps probably possibly might may could apparently supposedly hopefully
        presumably somehow seems seem seemed looks appears guess suppose wonder wondering suspect
        think thought unsure hypothetically";
    /// What ties a statement to the moment.
    PASSING = "today tonight tomorrow temporarily atm yet meanwhile asap momentarily suddenly
        for_now right_now just_now this_time this_once for_this_one at_the_moment for_the_moment
        for_the_time_being in_this_case this_morning this_afternoon this_evening this_session
        this_conversation this_chat this_task this_pr this_branch so_far for_a_second for_a_sec for_a_minute for_a_moment for_a_bit
       
        at_this_point for_example for_instance";
    /// Openers that ask for what follows to be kept.
    ASKING = "remember remember_that remember_this keep_in_mind keep_in_mind_that bear_in_mind
        bear_in_mind_that do_not_forget_that for_future_reference for_the_record make_a_note_that
        note_for_later note_for_the_future you_should_know you_should_know_that
        i_want_you_to_remember_that can_you_remember_that could_you_remember_that note_to_self
        memorize_that memorise_that
        add_to_memory add_to_your_memory save_to_memory";
    /// Openers that say that this is not the first time.
    REMINDING = "i_told_you i_told_you_to i_told_you_already i_told_you_before
        i_already_told_you i_have_told_you i_keep_telling_you
        as_i_said like_i_said i_remind_you i_remind_you_that for_the_last_time how_many_times";
    /// Openers that add nothing.
    FILLERS = "for_context for_background for_reference for_your_information for_what_it_is_worth
        by_the_way just_so_you_know so_you_know heads_up heads-up note_that one_more_thing
        one_thing as_you_know to_be_clear to_be_honest thank_you about_me a_bit_about_me
        it_turned_out_that it_turns_out_that it_turns_out turns_out";
    /// Openers that make a rule of what follows.
    STANDING = "from_now_on from_here_on going_forward moving_forward in_future in_the_future
        as_a_rule as_a_general_rule in_general at_all_times without_exception no_exceptions
        rule_of_thumb house_rule ground_rule new_rule general_rule henceforth make_it_a_habit_to
        make_it_a_rule_to";
    /// An occasion that comes again.
    RECURRING = "whenever every_time each_time any_time anytime next_time before_every before_each
        after_every after_each unless_i_ask unless_i_say unless_i_tell
        unless_asked unless_told unless_i_explicitly without_asking when_in_doubt if_in_doubt
        when_unsure if_unsure if_you_are_unsure if_you_are_not_sure if_you_ever when_possible";
    /// What carries a rule beyond its project.
    EVERYWHERE = "applies_globally remember_globally all_projects all_my_projects all_of_my_projects all_our_projects
        every_project any_project all_repos all_my_repos every_repo any_repo all_repositories
        every_repository every_codebase any_codebase across_projects";
    /// What may stand before the verb of an order.
    LEADS = "please only can_you could_you would_you will_you you_should you_must you_need_to
        you_have_to i_want_you_to i_need_you_to i_would_like_you_to i_expect_you_to make_sure_to
        make_sure_you be_sure_to ensure_you try_to remember_to do_not_forget_to";
    FORBIDDING = "do_not_ever do_not never_ever never not stop quit";
    /// How a message opens that objects to what the agent has just done.
    OBJECTING = "no nope stop wait wrong ugh do_not why_did_you why_are_you why_would_you you_did
        you_keep you_forgot you_should_not that_is_not that_is_wrong please_do_not please_stop";
    /// Verbs that take back something said.
    UNSAYING = "scratch forget ignore disregard drop remove cancel retract take_back never_mind
        nevermind nvm";
    /// What introduces the subject of something that was said before.
    SAID_BEFORE = "what_i_said_about what_i_said_earlier_about what_i_said_before_about
        what_i_told_you_about rule_about rule_on rule_against preference_for thing_about";
    RECANTING = "changed_my_mind_about changed_my_mind_on";
    /// What takes back the speaker's last words.
    UNSAID = "scratch_that forget_that ignore_that disregard_that i_take_that_back just_kidding
        forget_i_said_that forget_what_i_just_said forget_what_i_said";
    /// What introduces a thing that has been given up.
    GIVING_UP = "no_longer stopped_using stop_using quit_using dropped ditched abandoned replaced
        got_rid_of moved_off moved_off_of migrated_off moved_from moved_away_from switched_from
        switched_away_from migrated_from migrated_away_from renamed i_left i_have_left";
    /// What follows one.
    GIVEN_UP = "is_no_longer are_no_longer is_gone are_gone is_deprecated are_deprecated
        is_obsolete was_retired was_decommissioned was_shut_down has_been_retired was_replaced";
    /// With "now" or "again", these lift a ban on what follows, and these a duty.
    PERMITTING = "ok_to okay_to fine_to allowed_to you_can you_may feel_free_to";
    EXCUSING = "no_need_to do_not_need_to do_not_have_to";
    /// What a thing is that must be left alone.
    CLOSED = "off_limits off-limits read-only read_only forbidden banned deprecated";
    /// What follows a thing that was forbidden.
    ALLOWED = "is_fine_now are_fine_now is_ok_now are_ok_now is_okay_now are_okay_now
        is_allowed_now are_allowed_now is_now_allowed are_now_allowed is_fine_after_all
        are_fine_after_all";
    /// Verbs that say what a program is to do, and not how the agent is to work.
    BEHAVING = "show display return render set make hide open close redirect load fetch send pass
        throw store save select sort enable disable expand collapse allow clear reset retry";
    /// What belongs to a person, whatever they work on.
    ATTRIBUTES = "name timezone zone pronouns role job title background language editor shell os
        username handle birthday hours eyesight hearing degree field team";
    /// What "this" may point at and still mean the same in every conversation.
    SETTINGS = "repo repository project codebase team company org organisation organization
        monorepo machine laptop workspace shop product crate app service year quarter";
    PRODUCTS = "application app project library repo repository monorepo codebase tool";
    /// Verbs that settle what a project goes by.
    ADOPTING = "adopt deprecate archive retire sunset standardise standardize abandon decommission";
    /// Things that exist only within a piece of work or a discussion of it.
    LOCAL_THINGS = "function method variable line loop error bug problem issue fix patch diff
        change output result response answer reply question point guess mistake bad idea plan goal
        task step option approach solution version one attempt try example snippet code test build
        file button page screen message log trace stack value argument parameter type class field
        import call request query command script check case thing reason cause difference trouble
        concern understanding assumption theory hunch impression hope aim intention apologies fault
        rest part bit number count warning exception compiler linter input string list array text
        title header link image layout colour color font suggestion comment pr branch commit
        typo regex feeling thought brain head day battery internet connection wifi coffee meeting
        pointer index way catch trick culprit latter former behaviour behavior modal spinner form";
    /// Those of them about which no fact lasts.
    FLEETING_THINGS = "error bug problem issue fix output result function line value answer cause
        trace test exception warning loop variable";
    TROUBLE = "error errors wrong broken bug typo fails failing forever mess exception problem
        instead";
    COLLEAGUES = "manager boss colleague teammate team company lead";
    /// Words of a subject that names a taste or a rule.
    TASTES = "favourite favorite preferred preference go-to choice convention policy rule style
        peeve";
    IRKING = "annoy bother drive irritate";
    /// Verb forms that say where something is, whose it is or what it is called.
    LOCATING = "live lives go goes belong belongs stored kept hosted located owns own owned
        maintains maintained called named";
    /// Words that pick one of the things on the table.
    SELECTORS = "first second third last former latter other previous next new old original
        current earlier option one same latest above below your";
    /// Verbs and adjectives of things going wrong, or of how they stand just now.
    SYMPTOMS = "fail crash hang throw threw panic break broke broken freeze froze frozen stall leak
        complain return print show say said look seem appear keep time timeout wrong incorrect slow
        stuck missing empty null undefined none nil blank down flaky red green off weird odd
        strange fine ok okay good great bad better worse done ready gone back correct right true
        false ugly confusing unclear busy unreachable unavailable outdated stale invalid dead mess
        work pass compile finish load happen occur give exit render match start disappear flicker
        overlap nice perfect awesome amazing beautiful wonderful cool";
    PRAISE = "great best worst awesome amazing wonderful beautiful lovely fun cool nice incredible
        special inspiring terrible awful";
    LIKING = "prefer like love hate dislike enjoy favour favor detest loathe despise appreciate
        value adore avoid";
    /// Verbs of the first person that report a thought, a perception or a wish, and no habit.
    PASSING_VERBS = "think guess suppose believe wonder hope mean see hear feel notice get need
        understand agree disagree doubt assume suspect bet wish forget remember realise realize
        recall imagine figure reckon keep say ask apologise apologize promise swear admit insist
        suggest propose recommend approve accept confirm give take stand owe miss try seem mind
        thank click open press receive end know have want let look find expect care follow plan
        intend lose hit come go leave appreciate";
    /// Verbs that tell who a person is.
    BIOGRAPHICAL = "work live speak lead manage maintain own teach study specialise specialize
        report freelance head oversee commute mentor volunteer identify";
    /// Verbs of a life's changes.
    LIFE_CHANGES = "join graduate study grow grew born retire marry relocate become became major
        promote train";
    CHANGING = "switch move migrate change relocate convert rename replace upgrade";
    /// Lasting qualities of a person, beside nationalities and compounds such as "left-handed".
    TRAITS = "deaf blind colourblind colorblind dyslexic autistic diabetic allergic intolerant
        vegan vegetarian pescatarian coeliac celiac neurodivergent disabled bilingual married
        single retired remote freelance senior junior nonbinary based located responsible fluent
        proficient experienced skilled comfortable familiar unfamiliar new employed rusty native
        learning studying hard_of_hearing";
    /// What a person has for years.
    POSSESSIONS = "experience background degree phd doctorate masters diploma adhd dyslexia autism
        diabetes asthma rsi arthritis epilepsy allergy impairment disability vision tinnitus
        migraine kid child children son daughter twin wife husband partner dog cat
        mac macbook laptop machine gpu";
    /// After "a", these make a degree or a mood and not a role.
    DEGREES = "bit little lot tad touch mess idiot fool moron dummy genius step couple few";
    /// Verbs that say how work is to be done, and not what is to be done next.
    MANNER = "use prefer avoid keep stick favour favor default answer reply respond speak talk
        address refer indent wrap prefix spell treat follow write format name be assume limit
        include put end sign cite skip omit leave pin squash rebase quote sort express";
    /// Those of them that ask for a piece of work unless the order says how.
    MAKING = "write include put end format name leave skip omit sort squash rebase quote answer";
    /// Verbs that open an order.
    ORDERS = "add run make fix ask check give show tell explain create remove delete update change
        commit push test call set let try start stop open send build deploy lint mention log return
        throw bump tag document handle validate store place mark list summarise summarize suggest
        confirm warn notify remind ping review read look find move rename refactor install merge
        print go get take do help provide propose describe translate generate implement rewrite
        revert apply copy paste pick choose ensure verify link import export target save";
    /// What one is told not to do in passing.
    ASIDES = "worry bother mind panic know care think understand see get remember apologise";
    /// Verbs of a lasting relation between things.
    RELATIONS = "own live run use handle host store hold serve manage maintain lead depend require
        support talk connect listen expire rotate deploy contain belong sit reside stand mean refer
        map point route proxy sync replicate back cover power provide expose accept allow limit cap
        report review approve sign work go come happen take ship publish read write send consume
        produce feed wrap replace retain target pay bill charge cost meet track define generate
        build call name locate base keep kept written built known sent held made configure schedule
        manage protect gate restrict reserve share set deprecate pin authenticate log cache trigger
        process need prefer speak head oversee start end reset renew release practise practice
        reject retry push follow";
    /// Verbs of deciding, and of things that happen once and matter after.
    MILESTONES = "decide agree choose chose chosen settle opt vote pick approve reject resolve
        commit ship release launch migrate move switch drop adopt deprecate retire sunset sign hire
        join leave left acquire rename replace cancel postpone delay freeze froze publish announce
        upgrade roll cut complete close raise found promote decommission discontinue standardise
        standardize abandon win won lose lost conclude rule kill shut open-source";
    DECIDING = "decide agree choose chose chosen settle opt vote conclude standardise standardize
        adopt ship release launch migrate hire sign acquire deprecate sunset decommission";
    OCCASIONS = "outage incident downtime breach postmortem post-mortem retro retrospective launch
        release migration audit deadline freeze offsite cutover rollout kickoff demo conference
        acquisition reorg decision go-live";
    CALENDAR = "january february march april june july august september october november december
        jan feb mar apr jun jul aug sep sept oct nov dec monday tuesday wednesday thursday friday
        saturday sunday q1 q2 q3 q4";
    NUMERALS = "two three four five six seven eight nine ten eleven twelve twenty thirty hundred
        thousand million";
    PERIODS = "week month year quarter sprint decade spring summer autumn fall winter weekend night";
    REGULARLY = "daily nightly weekly monthly quarterly hourly annually yearly weekdays weekends
        mondays tuesdays wednesdays thursdays fridays saturdays sundays mornings evenings";
    IRREGULAR_PAST = "was were did went came took gave made got had saw said told found left lost
        won chose chosen broke broken froze wrote written rewrote built rebuilt sent ran began
        became grew grown born kept held met brought bought sold spent fell known done gone been
        taken given shut paid forgot thought meant knew understood heard felt caught threw
        stuck taught shown seen drawn thrown hidden";
    ING_NOUNS = "staging billing string spring morning evening during engineering marketing
        onboarding pricing logging monitoring";
    /// Verbs that pass on what someone else says.
    REPORTING = "say says said claims claimed told tells wrote suggests suggested thinks recommends
        reads states asked according mentions mentioned insists";
    /// Words that turn what follows into its opposite.
    NEGATORS = "not never no stop stopped quit avoid without dislike hate detest loathe despise
        nor neither forget skip omit ban banned drop dropped forbid disable 不 别 没 勿 禁";
    /// Words that two wordings of one memory may differ in.
    LIGHT = "use uses using used prefer prefers preferred like likes love loves want wants rather
        favour favor always usually ever generally now going forward future default remember note
        mind keep make sure user user's repo repository project codebase ok okay btw fyi context
        actually instead anymore longer days switch switched switching moved changed migrated
        strongly personally much everywhere stick currently favourite favorite enjoy enjoys
        我 的 了 请 都 要 用 是 们";
    /// Words with which a message hands over a text, and those for a list of the speaker's own.
    TEXTS = "email message text letter bio post comment comments readme docs log logs output ticket
        review transcript paragraph sentence essay story prompt quote example plan feedback";
    OWN_LIST = "remember about_me about_myself rule rules preference preferences convention
        conventions context background note notes fyi reminder know mind record from_now_on
        going_forward reference thing convention policy tip warning";
    TEXT_WORK = "translate proofread rewrite rephrase reword paraphrase summarise summarize polish
        correct draft classify";
    SUPPOSING = "pretend imagine suppose let_us_say say_i say_we hypothetically act_as you_are_a
        you_are_an you_are_the assume_i assume_that_i what_if";
    FICTION = "fictional persona roleplay role-play role_play in_character for_the_sake_of_argument
        in_the_story in_this_story in_this_scenario my_character";
    LOG_LEVELS = "error warning warn info debug fatal trace hint help traceback panic npm remote
        todo";
    /// Words that are common in any conversation, and so name the subject of none.
    CHATTER = "like know think want need make made take going good great thanks thank sure yeah
        well much many more most such other things thing time even still back look looks keep feel
        glad awesome amazing cool sounds always never done work works understood okay doesn didn
        will let's right next last first using used help love nice stuff totally definitely";
}

/// Things of which a person or a project goes with one at a time. No word of "I use vim" and "I
/// switched to helix" shows that the two clash.
const RIVALS: [&str; 15] = [
    "vim neovim nvim emacs helix kakoune nano vscode zed sublime intellij",
    "bash zsh fish nushell powershell",
    "npm pnpm yarn bun",
    "pip poetry uv pipenv conda pdm",
    "maven gradle",
    "jest vitest mocha jasmine",
    "pytest unittest",
    "prettier biome dprint",
    "webpack vite parcel",
    "postgres postgresql mysql mariadb mongodb",
    "jenkins travis circleci buildkite",
    "github gitlab bitbucket",
    "heroku vercel netlify fly",
    "macos windows linux",
    "tabs spaces",
];

/// The number of the set of rivals that `word` is in.
pub fn rivalry(word: &str) -> Option<usize> {
    static SETS: OnceLock<FxHashMap<&str, usize>> = OnceLock::new();
    let members = |(set, words): (usize, &&'static str)| words.split(' ').map(move |it| (it, set));
    SETS.get_or_init(|| RIVALS.iter().enumerate().flat_map(members).collect()).get(word).copied()
}
