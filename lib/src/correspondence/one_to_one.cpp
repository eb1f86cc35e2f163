#include "correspondence/one_to_one.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

namespace epitome::detail {

void OneToOneRule::apply(PairList const& named, std::span<std::size_t const> lines,
                         std::vector<ElementPair>& numbered, InputOrigin& origin) {
    bool has_conflict = false;
    for (auto const& [source, target] : numbered) {
        has_conflict |= (sources_[source] | targets_[target]) != none;
        sources_[source] = sources_[source] == none ? once : often;
        targets_[target] = targets_[target] == none ? once : often;
    }
    std::vector<std::size_t> contested;
    for (std::size_t i = 0; has_conflict && i < numbered.size(); ++i) {
        if (sources_[numbered[i].first] == often || targets_[numbered[i].second] == often) {
            contested.push_back(i);
        }
    }
    auto const dropped = settle(named, numbered, contested, origin);

    auto const& lost = origin.conflicting;
    origin.conflict_lines.resize(lost.size());
    for (std::size_t const i : contested) {
        if (auto const found = std::ranges::equal_range(lost, numbered[i]);
            !lines.empty() && !found.empty()) {
            origin.conflict_lines[found.begin() - lost.begin()] = lines[i];
        }
    }
    for (auto const& [source, target] : numbered) {
        sources_[source] = targets_[target] = none;
    }
    for (std::size_t const i : dropped) {
        numbered[i].first = unmatched;
    }
    if (!dropped.empty()) {
        std::erase_if(numbered, [](ElementPair pair) { return pair.first == unmatched; });
    }
}

std::vector<std::size_t> OneToOneRule::settle(PairList const& named,
                                              std::span<ElementPair const> numbered,
                                              std::vector<std::size_t> contested,
                                              InputOrigin& origin) {
    std::ranges::sort(contested, {}, [&](std::size_t i) {
        auto const pair = named[i];
        return std::tuple(-pair.confidence, pair.source, pair.target);
    });
    std::vector<std::size_t> dropped;
    std::vector<ElementPair> kept;
    auto& lost = origin.conflicting;
    for (auto const i : contested) {
        auto const [source, target] = numbered[i];
        if (sources_[source] != taken && targets_[target] != taken) {
            sources_[source] = targets_[target] = taken;
            kept.push_back(numbered[i]);
        } else {
            dropped.push_back(i);
            lost.push_back(numbered[i]);
        }
    }
    std::ranges::sort(kept);
    std::ranges::sort(lost);
    lost.erase(std::ranges::unique(lost).begin(), lost.end());
    std::erase_if(lost, [&](ElementPair pair) { return std::ranges::binary_search(kept, pair); });
    origin.repeated += dropped.size() - lost.size();
    return dropped;
}

}  // namespace epitome::detail
