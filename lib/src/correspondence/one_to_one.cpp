#include "correspondence/one_to_one.hpp"

#include <algorithm>
#include <string>
#include <string_view>

#include "correspondence/inverse.hpp"
#include "correspondence/name_order.hpp"

namespace epitome::detail {
namespace {

/// The states of an element. A use makes `once` of `unused`, and `often` of the other two.
constexpr std::uint8_t unused = 0;
constexpr std::uint8_t used_once = 1;
constexpr std::uint8_t used_often = 3;
constexpr std::uint8_t taken = 4;

std::vector<Element> places_by_bytes(ElementNames const& names) {
    std::vector<std::string> spelt;
    for (Element i = 0; names.are_numbers() && std::cmp_less(i, names.size()); ++i) {
        spelt.push_back(names[i]);
    }
    auto const order = order_by_bytes(std::vector<std::string_view>(spelt.begin(), spelt.end()));
    return inverse(order, order.size());
}

/// `dropped` has the keys of the pairs that were not kept.
void note_dropped(std::span<Keyed> dropped, std::span<Keyed> room, CorrespondenceView images,
                  InputOrigin& origin) {
    sort_by_key(dropped, room);
    origin.conflicting.reserve(dropped.size());

    for_each_run(dropped, [&](std::span<Keyed const> run) {
        ElementPair const pair(run[0].key >> 32, static_cast<Element>(run[0].key));
        if (images[pair.first] != pair.second) {
            origin.conflicting.push_back(pair);
        }
    });
    origin.repeated += dropped.size() - origin.conflicting.size();
}

}  // namespace

void OneToOneRule::apply(NumberedPairs const& list, std::span<Element> images, InputOrigin& origin,
                         Scratch& scratch) {
    for (std::size_t const side : {0, 1}) {
        scratch.uses[side].resize(names_[side]->size(), unused);
        auto* const uses = scratch.uses[side].data();
        for (Element const end : list.ends(side)) {
            uses[end] = (2 * uses[end] + used_once) & used_often;
        }
    }
    std::span const of_source = scratch.uses[0];
    std::span const of_target = scratch.uses[1];
    auto& contested = scratch.contested;
    contested.resize(list.size() + 1);
    std::size_t count = 0;
    // Without a branch, as the contested pairs may lie anywhere.
    for (std::size_t i = 0; i < list.size(); ++i) {
        Element const source = list.sources[i];
        bool const is_alone = (of_source[source] | of_target[list.targets[i]]) == used_once;
        images[source] = list.targets[i] | (static_cast<Element>(is_alone) - 1);
        contested[count].value = i;
        count += is_alone ? 0 : 1;
    }
    contested.resize(count);
    sort_contested(list, scratch);
    std::size_t dropped = 0;
    for (Keyed const each : contested) {
        Element const source = list.sources[each.value];
        Element const target = list.targets[each.value];
        if (((of_source[source] | of_target[target]) & taken) == 0) {
            of_source[source] = of_target[target] = taken;
            images[source] = target;
        } else {
            contested[dropped++] = {key_of_pair(source, target), each.value};
        }
    }
    note_dropped(std::span(contested).first(dropped), scratch.room, images, origin);
    for (std::size_t const side : {0, 1}) {
        constexpr std::size_t bytes_filled_for_one_write = 32;
        auto& uses = scratch.uses[side];
        if (uses.size() < bytes_filled_for_one_write * list.size()) {
            uses.clear();
        }
        for (std::size_t i = 0; !uses.empty() && i < list.size(); ++i) {
            uses[list.ends(side)[i]] = unused;
        }
    }
}

void OneToOneRule::sort_contested(NumberedPairs const& list, Scratch& scratch) {
    if (scratch.contested.empty()) {
        return;
    }
    std::call_once(has_places_, [&] {
        places_ = {places_by_bytes(*names_[0]), places_by_bytes(*names_[1])};
    });
    auto const place_of = [&](std::size_t side, std::size_t pair) {
        Element const end = list.ends(side)[pair];
        return places_[side].empty() ? end : places_[side][end];
    };
    for (Keyed& each : scratch.contested) {
        each.key = list.confidences.empty() ? 0 : key_of_number(-list.confidences[each.value]);
    }
    scratch.room.resize(scratch.contested.size());
    sort_by_key(scratch.contested, scratch.room);
    for_each_run(scratch.contested, [&](std::span<Keyed> run) {
        for (Keyed& each : run) {
            each.key = key_of_pair(place_of(0, each.value), place_of(1, each.value));
        }
        sort_by_key(run, scratch.room);
    });
}

}  // namespace epitome::detail
