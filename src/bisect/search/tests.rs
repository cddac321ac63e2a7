use std::convert::Infallible;

use proptest::collection::{btree_set, vec};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::Verdict::{Bad, Good, Skip};
use super::*;

/// What was found, and in how many trials.
fn search(changes: usize, suspects: &[usize], world: impl Fn(&Mix) -> Verdict) -> (Found, usize) {
    let mut tried = BTreeSet::new();
    let Ok(found) = find(changes, suspects, |mix| {
        assert!(tried.insert(mix.clone()), "{mix:?} was tried twice");
        Ok::<_, Infallible>(world(mix))
    });
    (found, tried.len())
}

fn needs(cause: &Mix) -> impl Fn(&Mix) -> Verdict {
    |mix| if cause.is_subset(mix) { Good } else { Bad }
}

/// `bisect` adds one trial to these, to see that the new environment still fails.
#[test]
fn one_cause_among_thirty_is_cheap_wherever_it_is() {
    for culprit in 0..30 {
        let cause = Mix::from([culprit]);
        let wrong: Vec<usize> = (0..30).filter(|change| *change != culprit).collect();
        for (suspects, most) in [(&[culprit][..], 3), (&[], 8), (&wrong, 11)] {
            let (found, trials) = search(30, suspects, needs(&cause));
            assert_eq!(found, Found::Cause(cause.clone()));
            assert!(trials <= most, "{trials} trials for {culprit} after {suspects:?}");
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_single_cause_takes_logarithmic_trials(changes in 1..300usize, pick: usize) {
        let cause = Mix::from([pick % changes]);
        let (found, trials) = search(changes, &[], needs(&cause));
        prop_assert_eq!(found, Found::Cause(cause));
        prop_assert!(trials <= 3 + changes.next_power_of_two().ilog2() as usize);
    }

    #[test]
    fn changes_that_must_all_go_are_all_found(
        cause in btree_set(0..30usize, 2..=5),
        suspects in vec(0..30usize, 0..5),
    ) {
        let (found, trials) = search(30, &suspects, needs(&cause));
        prop_assert!(trials <= 5 + 8 * cause.len());
        prop_assert_eq!(found, Found::Cause(cause));
    }

    #[test]
    fn of_two_that_fail_only_together_one_is_enough(pair in btree_set(0..30usize, 2)) {
        let (found, _) = search(30, &[], |mix| if pair.is_disjoint(mix) { Bad } else { Good });
        prop_assert!(pair.iter().any(|&one| found == Found::Cause(Mix::from([one]))));
    }

    /// The first of each pair of bystanders cannot be reverted without the second.
    #[test]
    fn mismatched_bystanders_stay_out_of_the_cause(
        order in Just((0..30).collect::<Vec<usize>>()).prop_shuffle(),
        pairs in 1..5usize,
        mutual: bool,
    ) {
        let cause = Mix::from([order[29]]);
        let (found, trials) = search(30, &[], |mix| {
            let mut held = order.chunks(2).take(pairs).map(|p| (mix.contains(&p[0]), mix.contains(&p[1])));
            let mismatched = held.any(|(first, second)| first != second && (first || mutual));
            if mismatched { Skip } else { needs(&cause)(mix) }
        });
        prop_assert_eq!(found, Found::Cause(cause));
        prop_assert!(trials <= 80, "{}", trials);
    }

    #[test]
    fn a_culprit_brings_the_change_that_it_needs(culprit in 0..30usize, offset in 1..30usize) {
        let cause = Mix::from([culprit, (culprit + offset) % 30]);
        let (found, _) = search(30, &[culprit], |mix| match needs(&cause)(mix) {
            Bad if mix.contains(&culprit) => Skip,
            verdict => verdict,
        });
        prop_assert_eq!(found, Found::Cause(cause));
    }

    #[test]
    fn whatever_the_verdicts_the_answer_is_good_and_has_nothing_to_spare(
        verdicts in vec(prop_oneof![Just(Good), Just(Bad), Just(Skip)], 256),
    ) {
        let world = |mix: &Mix| match mix.len() {
            0 => Bad,
            8 => Good,
            _ => verdicts[mix.iter().map(|change| 1 << change).sum::<usize>()],
        };
        let Found::Cause(cause) = search(8, &[], world).0 else { panic!("no cause") };
        prop_assert_eq!(world(&cause), Good);
        for &change in &cause {
            prop_assert_ne!(world(&(&cause - &Mix::from([change]))), Good);
        }
    }

    #[test]
    fn no_trial_parts_a_change_from_what_it_needs_and_the_cause_holds_no_more(
        needed in btree_set((0..12usize, 0..12usize), 0..14),
        culprit in 0..12usize,
        suspects in vec(0..12usize, 0..3),
    ) {
        let ties = Ties::among(12, |one, other| needed.contains(&(one, other)));
        let things: Vec<Mix> = (0..12).map(|change| Mix::from([change])).collect();
        let Ok(found) = find_among(&things, &suspects, &ties, |mix| {
            assert!(needed.iter().all(|(one, other)| !mix.contains(one) || mix.contains(other)));
            Ok::<_, Infallible>(if mix.contains(&culprit) { Good } else { Bad })
        });
        prop_assert_eq!(found, Found::Cause(ties.around(Mix::from([culprit]))));
    }

    #[test]
    fn without_a_cause_none_is_named(changes in 0..40usize) {
        let suspects: Vec<usize> = (0..changes).collect();
        let always_bad = search(changes, &suspects, |_| Bad);
        prop_assert_eq!(always_bad, (Found::OldIsNotGood, changes.min(1) + 1));
        prop_assert_eq!(search(changes, &suspects, |_| Good), (Found::NewIsNotBad, 1));
        prop_assert_eq!(search(changes, &suspects, |_| Skip), (Found::NewIsNotBad, 1));
    }

    #[test]
    fn a_boundary_holds_only_what_cannot_be_tested(
        first_bad in 1..=60usize,
        skips in btree_set(1..60usize, 0..10),
        untestable in btree_set(1..60usize, 0..10),
    ) {
        let Ok(Boundary { good, bad }) = boundary(60, untestable.clone(), |at| {
            assert!(!untestable.contains(&at));
            let verdict = if at < first_bad { Good } else { Bad };
            Ok::<_, Infallible>(if skips.contains(&at) { Skip } else { verdict })
        });
        prop_assert!(good < first_bad && first_bad <= bad);
        prop_assert!((good + 1..bad).all(|at| skips.contains(&at) || untestable.contains(&at)));
    }
}
