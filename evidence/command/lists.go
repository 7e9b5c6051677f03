package command

import (
	"strings"
	"sync"
)

// set makes a list of words into a set when it is first needed, since `st hook` pays for all that a package does at the start.
func set(words string) func() map[string]bool {
	return sync.OnceValue(func() map[string]bool {
		all := map[string]bool{}
		for word := range strings.FieldsSeq(words) {
			all[word] = true
		}
		return all
	})
}

// The programs that have a subcommand, and those that have a group of them first.
var (
	oneLevelPrograms = set(`git go cargo npm pnpm yarn bun deno pip pip3 uv poetry docker podman kubectl helm terraform make just task mise
		mvn gradle gradlew dotnet swift mix rake rails brew apt apt-get systemctl composer bundle flutter golangci-lint ruff biome
		goose sqlc alembic prisma drizzle-kit diesel sqlx flyway dbt buf mkdocs hugo twine changeset goreleaser pre-commit playwright cypress
		turbo nx bazel vite next expo conda gem pod fastlane tofu pulumi cdk sam vercel netlify wrangler fly flyctl firebase supabase argocd docker-compose`)
	twoLevelPrograms = set(`gh glab aws gcloud az`)
)

var plainPrograms = set(`st ls cat head tail less more nl bat batcat tac tree stat file wc du df pwd grep egrep rg ag find fd which type command
	whoami uname date env printenv ps pgrep kill pkill sed awk cut tr sort uniq jq yq xargs tee column fold diff patch basename dirname realpath readlink
	echo printf true false test sleep wait read set unset exit popd seq mkdir mktemp touch apply_patch cp mv rm rmdir ln chmod chown tar zip unzip gzip
	curl wget ssh scp rsync openssl sudo timeout nohup nice time exec pipenv npx bunx uvx psql pg_dump mysql sqlite3 redis-cli mongosh java javac gcc clang cc rustc rustup cmake ninja
	pytest unittest vitest jest mocha rspec phpunit ctest tox gotestsum tsc mypy pyright vue-tsc eslint stylelint staticcheck flake8 pylint rubocop
	shellcheck prettier black isort gofmt goimports protoc pandoc ffmpeg ansible-playbook xcodebuild`)

// subcommandWords are the subcommands of those programs, and the words from which projects commonly name their tasks.
var subcommandWords = set(`
	add am apply archive bisect blame branch cat checkout cherry pick clean clone commit config describe diff fetch file files for each ref gc grep init lfs log ls merge base mv
	notes parse pull push rebase reflog remote reset restore rev revert rm shortlog show stash status submodule switch tag tree worktree
	api auth browse checks ci close comment create delete download edit fork gist issue label list login logout mr pr project ready release reopen repo rerun review
	search secret upload variable view watch workflow
	acr aks app apps builds cloudformation cloudfront cloudwatch compute container cp dynamodb ec2 ecr ecs eks function functions get caller identity group iam instances invalidation
	invoke lambda rds s3 s3api secrets secretsmanager sns sql sqs ssm stacks storage sts sync vm webapp
	assemble audit bench benchmark build bump bundle cache changelog check clippy codegen compile cov cover coverage debug dedupe dep dependency deploy deps dev dist dlx doc docs doctor
	e2e env exec export fix fmt format freeze gen generate help i import info install integration link lint lock mod nextest new outdated pack package prepare preview prune pub publish
	remove run script scripts serve server setup ship smoke start stop test tests tidy tool tsc type typecheck types uninstall unit update upgrade validate vendor venv verify version vet why work
	analyze attach buildx compose context destroy down drain history image images inspect kill logs network output patch plan port forward ps refresh restart rollback rollout
	save scale stack state stats synth system template top up volume wait workspace daemon disable enable is active reload
	autoupdate baseline breaking console create current database db downgrade drop dump fixtures head load migrate migration migrations redo revision routes schema seed snapshot studio
	affected all android assets backend backup beta browser chart charts cli client clear core data desktop docker frontend full graphql i18n icons ios js lib local mobile mocks open openapi pre post prod
	production proto py quick race site staging storybook tail translations ui web
	canary collectstatic loaddata makemigrations runserver nightly major minor latest main master origin upstream
	artifacts binary code common containers css examples extract fast licenses locales manifests messages models notes only packages perf protos
	regen report reports sdk security sign spec specs static style styles swagger visual`)

// fileNames are those that need no extension.
var fileNames = set(`Makefile Dockerfile Containerfile Justfile justfile Gemfile Rakefile Procfile Jenkinsfile Vagrantfile Brewfile
	README LICENSE CHANGELOG VERSION CODEOWNERS gradlew mvnw configure .editorconfig .dockerignore .gitattributes`)

// scriptExtensions has, for each family of interpreters, the extensions of its scripts, each followed by a space.
var scriptExtensions = sync.OnceValue(func() map[string]string {
	const shell, javascript = ".sh .bash .zsh ", ".js .mjs .cjs .ts .mts .tsx "
	return map[string]string{
		"sh": shell, "bash": shell, "zsh": shell, "dash": shell, "source": shell, ".": shell,
		"node": javascript, "tsx": javascript, "bun": javascript, "deno": javascript,
		"python": ".py ", "ruby": ".rb ", "perl": ".pl ", "php": ".php ", "pwsh": ".ps1 ", "Rscript": ".R .r ",
	}
})
