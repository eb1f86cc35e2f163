#pragma once

#include <utility>
#include <vector>

#include "epitome/median/correspondence.hpp"

namespace epitome {

/// An undirected graph on the sources or on the targets. A repeated edge counts once.
using EdgeList = std::vector<std::pair<Element, Element>>;

}  // namespace epitome
