#include "kube/resource.h"

#include "kube/url.h"

namespace alicorn::kube {

std::string Resource::collection_path() const {
  std::string path = group.empty() ? "/api/" + version : "/apis/" + group + "/" + version;
  if (!namespace_name.empty()) path += "/namespaces/" + percent_encode(namespace_name);
  return path + "/" + plural;
}

std::string Resource::label() const {
  std::string text = plural;
  if (!group.empty()) text += "." + group;
  if (!subresource.empty()) text += "/" + subresource;
  if (!name.empty()) text += " \"" + name + "\"";
  if (!namespace_name.empty()) text += " in the namespace " + namespace_name;
  return text;
}

}  // namespace alicorn::kube
