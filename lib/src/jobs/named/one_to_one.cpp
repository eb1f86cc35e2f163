#include "jobs/named/one_to_one.hpp"

#include <algorithm>
#include <tuple>

namespace epitome::detail {

void OneToOneRule::apply(PairList const& named, std::span<ElementPair const> numbered,
                         std::span<Element> images, InputOrigin& origin) {
    for (auto const& [source, target] : numbered) {
        ++source_uses_[source];
        ++target_uses_[target];
    }
    std::vector<std::size_t> contested;
    for (std::size_t i = 0; i < numbered.size(); ++i) {
        auto const [source, target] = numbered[i];
        if (source_uses_[source] == 1 && target_uses_[target] == 1) {
            images[source] = target;
        } else {
            contested.push_back(i);
        }
    }
    std::ranges::sort(contested, {}, [&](std::size_t i) {
        auto const pair = named[i];
        return std::tuple(-pair.confidence, pair.source, pair.target);
    });

    auto& lost = origin.conflicting;
    for (auto const i : contested) {
        auto const [source, target] = numbered[i];
        if (images[source] == unmatched && !taken_[target]) {
            images[source] = target;
            taken_[target] = true;
        } else if (images[source] == target) {
            ++origin.repeated;
        } else {
            lost.push_back(numbered[i]);
        }
    }
    std::ranges::sort(lost);
    auto const copies = std::ranges::unique(lost);
    origin.repeated += copies.size();
    lost.erase(copies.begin(), copies.end());

    for (auto const& [source, target] : numbered) {
        source_uses_[source] = target_uses_[target] = 0;
        taken_[target] = false;
    }
}

}  // namespace epitome::detail
