#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <numeric>
#include <utility>
#include <vector>

namespace epitome::detail {

/// A partition of the numbers below a size. The root of each set is its least member.
template <std::integral Member>
class DisjointSets {
public:
    explicit DisjointSets(std::size_t size) : parents_(size) {
        std::iota(parents_.begin(), parents_.end(), Member{0});
    }

    Member root(Member member) {
        while (parents_[member] != member) {
            member = parents_[member] = parents_[parents_[member]];
        }
        return member;
    }

    void join(Member first, Member second) {
        first = root(first);
        second = root(second);
        parents_[std::max(first, second)] = std::min(first, second);
    }

    /// Each member's root. A parent precedes its children, so one pass finds them.
    std::vector<Member> roots() && {
        for (Member& parent : parents_) {
            parent = parents_[parent];
        }
        return std::move(parents_);
    }

private:
    std::vector<Member> parents_;
};

}  // namespace epitome::detail
