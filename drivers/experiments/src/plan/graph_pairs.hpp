#pragma once

#include "config/node.hpp"

namespace epitome::experiments {

/// Writes out what a config on graphs leaves to its files, so that other ranks and `merge` need
/// none.
///
/// A table under `pairs` becomes a list of each row's files. The method `each-input` gets the list
/// of the matchers that suit every instance. Where all instances are pairs, a method without a
/// distance gets that of `epitome match`. Throws InputError.
void expand_graph_pairs(config::Node& root);

}  // namespace epitome::experiments
