#include <fnmatch.h>

#include <algorithm>
#include <filesystem>
#include <set>
#include <string>
#include <vector>

#include <fmt/format.h>

#include "experiments/code.hpp"
#include "io/files.hpp"
#include "plan/completion.hpp"

namespace epitome::experiments {
namespace {

namespace fs = std::filesystem;
using config::Node;

bool has_wildcard(std::string const& text) {
    return text.find_first_of("*?[") != std::string::npos;
}

/// Adds the paths that begin with `start` and go on as `pattern` says. All are relative to `base`.
void add_matches(io::Path const& base, io::Path const& start, std::span<io::Path const> pattern,
                 std::set<std::string>& matches) {
    std::error_code ignored;
    if (matches.size() > config::max_range_values || !fs::exists(base / start, ignored)) {
        return;
    }
    if (pattern.empty()) {
        matches.insert(start.string());
        return;
    }
    auto const step = pattern.front().string();
    auto const rest = pattern.subspan(1);
    if (!has_wildcard(step) || fs::exists(base / start / step, ignored)) {
        add_matches(base, start / step, rest, matches);
        return;
    }
    bool const is_any_depth = step == "**" && !rest.empty();
    if (is_any_depth) {
        add_matches(base, start, rest, matches);
    }
    for (auto const& entry : fs::directory_iterator(base / start, ignored)) {
        auto const name = entry.path().filename();
        // Links may form a cycle, so ** does not follow them.
        if (fnmatch(step.c_str(), name.c_str(), FNM_PERIOD) == 0 &&
            !(is_any_depth && entry.is_symlink(ignored))) {
            add_matches(base, start / name, is_any_depth ? pattern : rest, matches);
        }
    }
}

std::vector<Node> matches_of(Node const& item, io::Path const& base) {
    std::error_code ignored;
    if (!has_wildcard(item.scalar) || fs::exists(base / item.scalar, ignored)) {
        return {item};
    }
    // In "a.h5:/path" only the file's name is a pattern.
    auto const colon = std::min(item.scalar.find(":/"), item.scalar.size());
    io::Path const pattern = item.scalar.substr(0, colon);
    std::set<std::string> matches;
    add_matches(base, {}, std::vector(pattern.begin(), pattern.end()), matches);
    if (matches.empty()) {
        item.reject(fmt::format("nothing matches {}; paths are relative to the config, in {}",
                                item.scalar, base.string()));
    }
    if (matches.size() > config::max_range_values) {
        item.reject(
            fmt::format("{} has more than {} matches", item.scalar, config::max_range_values));
    }
    std::vector<Node> nodes;
    nodes.reserve(matches.size());
    for (auto const& match : matches) {
        nodes.push_back(
            {Node::Kind::scalar, item.location, item.key, match + item.scalar.substr(colon)});
    }
    return nodes;
}

void expand_list(Node& list, io::Path const& base) {
    std::vector<Node> expanded;
    for (auto& item : list.children) {
        if (item.kind == Node::Kind::list) {
            expand_list(item, base);
        }
        std::ranges::move(matches_of(item, base), std::back_inserter(expanded));
    }
    list.children = std::move(expanded);
}

}  // namespace

void expand_globs(Node& root) {
    auto const base = fs::absolute(root.location.file).parent_path();
    for (auto& entry : items_under(root, "instances")) {
        auto* const files = entry.find("files");
        if (files != nullptr && files->kind == Node::Kind::list) {
            expand_list(*files, base);
        } else if (files != nullptr && has_wildcard(files->scalar)) {
            auto matches = matches_of(*files, base);
            if (matches.front().scalar != files->scalar) {
                *files = {Node::Kind::list, files->location, files->key, {}, std::move(matches)};
            }
        }
    }
}

}  // namespace epitome::experiments
