#include "ranking/completion.hpp"

#include <numeric>

#include "correspondence/inverse.hpp"

namespace epitome::detail {

Correspondence completed(Ranking const& input, CorrespondenceView guide, bool keeps_ties) {
    Correspondence positions = input.positions(guide.size());
    std::vector<Element> next_in_group(input.size() + 1);
    std::iota(next_in_group.begin(), next_in_group.end(), 0);
    for (Element const item : inverse(guide, guide.size())) {
        if (Element& position = positions[item]; position == unmatched) {
            position = next_in_group.back()++;
        } else if (!keeps_ties) {
            position = next_in_group[position]++;
        }
    }
    return positions;
}

}  // namespace epitome::detail
