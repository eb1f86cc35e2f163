#include "median/distances/inversions.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <vector>

#include "correspondence/inverse.hpp"

namespace epitome::detail {
namespace {

/// A set of positions: a bit for each, and a Fenwick tree over the counts of the words.
class PositionSet {
public:
    explicit PositionSet(std::size_t size) : words_(size / word_bits + 1) {}

    /// Returns how many greater positions the set holds.
    Element insert(Element position) {
        std::size_t const word = position / word_bits;
        std::size_t const bit = position % word_bits;
        Element greater = std::popcount(words_[word].bits >> bit);
        words_[word].bits |= std::uint64_t{1} << bit;
        for (std::size_t i = word + 1; i < words_.size(); i += i & -i) {
            greater += words_[i].count;
        }
        for (std::size_t i = word; i > 0; i &= i - 1) {
            ++words_[i].count;
        }
        return greater;
    }

private:
    static constexpr std::size_t word_bits = 64;

    struct Word {
        std::uint64_t bits = 0;
        Element count = 0;
    };

    std::vector<Word> words_;
};

/// The items' positions in b, in the order of a.
std::vector<Element> positions_along(CorrespondenceView a, CorrespondenceView b) {
    std::vector<Element> positions(a.size());
    for (std::size_t item = 0; item < a.size(); ++item) {
        positions[a[item]] = b[item];
    }
    return positions;
}

}  // namespace

Weight kendall_distance(CorrespondenceView a, CorrespondenceView b) {
    PositionSet seen(a.size());
    Weight inversions = 0;
    for (Element const position : positions_along(a, b)) {
        inversions += seen.insert(position);
    }
    return inversions;
}

// An insertion sort towards b, stopped after `steps` exchanges: a sorted head, and one item on its
// way into it.
Correspondence kendall_mean(CorrespondenceView a, CorrespondenceView b, Weight steps) {
    std::vector<Element> positions = positions_along(a, b);
    PositionSet seen(a.size());
    auto next = positions.begin();
    for (; next != positions.end(); ++next) {
        Element const exchanges = seen.insert(*next);
        if (exchanges > steps) {
            break;
        }
        steps -= exchanges;
    }
    std::sort(positions.begin(), next);
    if (next != positions.end()) {
        std::rotate(next - steps, next, next + 1);
    }
    Correspondence const place_of_position = inverse(positions, a.size());
    Correspondence mean(a.size());
    std::ranges::transform(b, mean.begin(), [&](Element in_b) { return place_of_position[in_b]; });
    return mean;
}

}  // namespace epitome::detail
