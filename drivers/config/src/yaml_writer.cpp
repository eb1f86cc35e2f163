#include <algorithm>

#include <yaml-cpp/emitter.h>

#include "config/yaml.hpp"

namespace epitome::config {
namespace {

using Kind = Node::Kind;

void emit(YAML::Emitter& out, Node const& node) {
    switch (node.kind) {
        case Kind::nothing:
            out << YAML::Null;
            return;
        case Kind::scalar:
            if (node.is_quoted) {
                out << YAML::DoubleQuoted;
            }
            out << node.scalar;
            return;
        case Kind::list:
            if (std::ranges::count(node.children, Kind::map, &Node::kind) == 0) {
                out << YAML::Flow;
            }
            out << YAML::BeginSeq;
            for (auto const& item : node.children) {
                emit(out, item);
            }
            out << YAML::EndSeq;
            return;
        case Kind::map:
            out << YAML::BeginMap;
            for (auto const& entry : node.children) {
                out << YAML::Key << entry.key << YAML::Value;
                emit(out, entry);
            }
            out << YAML::EndMap;
            return;
    }
}

}  // namespace

std::string to_yaml(Node const& root) {
    YAML::Emitter out;
    emit(out, root);
    return std::string(out.c_str()) + '\n';
}

}  // namespace epitome::config
