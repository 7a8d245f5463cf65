#!/usr/bin/env pwsh
# PowerShell runs this file when it is asked for `ritual` beside it, which needs an sh. Git has one.
# The command travels in a variable, since Windows PowerShell drops double quotes from arguments.
$folder, $words = @($PWD.ProviderPath, "$PSScriptRoot/ritual") + $args | ForEach-Object {
  "'" + ($_ -join ',').Replace("'", "'\''") + "'"
}
$env:RITUAL_LINE = "unset RITUAL_LINE GIT_DIR GIT_COMMON_DIR GIT_WORK_TREE; cd $folder && /bin/sh $words"
$alias = 'alias.ritual=!IFS=; set -f; eval $RITUAL_LINE'
$OutputEncoding = New-Object System.Text.UTF8Encoding $false
if ($MyInvocation.ExpectingInput) { $input | git -c $alias ritual } else { git -c $alias ritual }
Remove-Item Env:RITUAL_LINE
exit $LASTEXITCODE
