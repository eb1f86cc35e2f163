/// Makes config keys of declared options, and sets the options from a config.
#pragma once

#include <string>
#include <vector>

#include "epitome/jobs/options.hpp"
#include "experiments/settings.hpp"

namespace epitome::experiments {

/// A key for each option, in their order. In a config the method is the `name` of an entry and the
/// seed comes from the task, so those two options get no key.
[[nodiscard]] std::vector<Key> keys_of(Options const& options, Scope scope);

/// The keys of `first`, and then those of `second`.
[[nodiscard]] inline std::vector<Key> operator+(std::vector<Key> first,
                                                std::vector<Key> const& second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

/// Sets each option whose key has a value. Throws InputError at the line of a value that is
/// refused.
void set_options(Settings const& settings, Options const& options);

/// A request with the options that `settings` give. This is called for every task, so the list of
/// options is made only once a thread.
template <class Request>
[[nodiscard]] Request request_from(Settings const& settings) {
    thread_local Request request;
    thread_local Options const options = options_of(request);
    request = Request();
    set_options(settings, options);
    return request;
}

/// The file that a key names. Throws InputError if it names several.
[[nodiscard]] io::Path one_path(Settings const& settings, std::string const& key);

}  // namespace epitome::experiments
