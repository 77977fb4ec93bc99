//! Markdown. Variables are filled in after it is read, so that no value can become markup.

use lookout_dashboard::{Node, Scope, markdown};
use yew::prelude::*;

use super::{image::Image, view_props::ViewProps};
use crate::app::controls::link;

pub fn view(ViewProps { content, scope, .. }: &ViewProps) -> Html {
    html! { <div class="prose scroll" tabindex="0">{ nodes(&markdown(&content.text), scope) }</div> }
}

fn nodes(all: &[Node], scope: &Scope) -> Html {
    let node = |node: &Node| match node {
        Node::Text(text) => Html::from(scope.text(text)),
        Node::Link(url, children) => match scope.link(url) {
            Ok(url) => link(&url, nodes(children, scope)),
            Err(_) => nodes(children, scope),
        },
        Node::Image(url, children) => {
            let words = children.iter().filter_map(|it| {
                if let Node::Text(text) = it { Some(scope.text(text)) } else { None }
            });
            let (url, alt) = (scope.link(url).unwrap_or_default(), String::from_iter(words));
            html! { <Image {url} {alt} /> }
        }
        Node::Numbered(start, items) => {
            html! { <ol start={start.to_string()}>{ nodes(items, scope) }</ol> }
        }
        Node::Element(tag @ ("hr" | "br"), _) => html! { <@{*tag} /> },
        Node::Element(tag, children) => html! { <@{*tag}>{ nodes(children, scope) }</@> },
    };
    all.iter().map(node).collect()
}
