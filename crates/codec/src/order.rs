//! Sorting. The standard sorts are compiled anew for each element type and each key, at several kB
//! apiece in the wasm, so everything is sorted through one of them.

/// Sorts by a number, and keeps items with the same number in their order.
pub fn sort_by_number<T>(items: &mut [T], number: impl Fn(&T) -> u64) {
    let mut places = Vec::with_capacity(items.len());
    for (place, item) in items.iter().enumerate() {
        places.push((number(item), place));
    }
    sort_places(&mut places);
    // Each cycle of the permutation is followed once, and marked as done on the way.
    for start in 0..items.len() {
        let mut at = start;
        loop {
            let from = std::mem::replace(&mut places[at].1, at);
            if from == start || from == at {
                break;
            }
            items.swap(at, from);
            at = from;
        }
    }
}

#[inline(never)]
fn sort_places(places: &mut [(u64, usize)]) {
    places.sort_unstable();
}

#[cfg(test)]
proptest::proptest! {
    #[test]
    fn agrees_with_a_stable_sort(mut items: Vec<(u8, u16)>) {
        let mut expected = items.clone();
        expected.sort_by_key(|item| item.0 % 5);
        sort_by_number(&mut items, |item| u64::from(item.0 % 5));
        assert_eq!(items, expected);
    }
}
